#include "engine/step/streams/lanes.h"

#include <algorithm>
#include <bit>
#include <cassert>

namespace hashlife {
namespace {

constexpr int kSquareSide = 2 * kLeafSide;

// A bit for each lane of a square of four leaves that has a cell in it, with the lowest lane in bit
// 0. Only cells `depth` or more inside it count.
std::uint64_t lanes_in_use(const SquareRows& rows, int depth, const Axis& axis) {
  const std::uint32_t inside = ~0U << 2 * depth >> depth;
  const int lowest = std::min(axis.lane(0, kSquareSide - 1), 0);
  std::uint64_t lanes = 0;
  for (int y = depth; y < kSquareSide - depth; ++y) {
    const std::uint64_t cells = rows[y] & inside;
    lanes |= (axis.east != 0 ? cells : std::uint64_t{cells != 0}) << (axis.lane(0, y) - lowest);
  }
  return lanes;
}

// The lanes in which `after` is not `before` moved one step forwards (1) or backwards (-1).
std::uint64_t lanes_astray(const SquareRows& before, SquareRows after, int direction,
                           const Axis& axis) {
  for (int y = Axis::kPeriod; y < kSquareSide - Axis::kPeriod; ++y) {
    after[y] ^= std::rotl(before[y - direction * axis.dy], direction * axis.dx);
  }
  return lanes_in_use(after, Axis::kPeriod, axis);
}

bool come_within(const Bands& some, const Bands& others, int reach) {
  const auto* other = others.begin();
  for (const Band& band : some) {
    while (other != others.end() && other->last() + reach < band.first) ++other;
    if (other != others.end() && other->first <= band.last() + reach) return true;
  }
  return false;
}

}  // namespace

std::optional<Bands> Lanes::of(const Quad& square, int level) {
  assert(kernel_->bitwise() && level <= kHighestLevel);
  std::optional<Bands> bands(std::in_place);
  if (!add(square, level, 0, *bands)) bands.reset();
  return bands;
}

bool Lanes::pass_each_other(const Quad& square, int level) {
  const auto bands = of(square, level);
  const auto any = [&](unsigned direction) {
    return std::ranges::count(*bands, direction, &Band::directions) > 0;
  };
  return bands && any(Band::kForwards) && any(Band::kBackwards);
}

bool Lanes::never_meet(const std::array<Quad, 2>& layers, int level) {
  cache_->prefetch(question_, layers[1]);
  const auto some = of(layers[0], level);
  const auto others = some ? of(layers[1], level) : std::nullopt;
  return others && !come_within(*some, *others, axis_.reach());
}

// Adds the square's bands to `all`, moved by `offset` lanes. False if it holds more than ships.
bool Lanes::add(const Quad& square, int level, std::int32_t offset, Bands& all) {
  if (square.empty()) return true;
  std::span<const Band> bands;
  Bands found;
  std::optional<bool> only_ships = cache_->find(question_, square, bands);
  if (!only_ships) {
    worker_->poll();
    ++worker_->work.squares;
    only_ships =
        (level == kernel_->level() ? of_leaves(square, found) : of_quads(square, level, found)) &&
        join(found);
    cache_->remember(*worker_, question_, square, *only_ships ? &found : nullptr);
    bands = found;
  }
  if (!*only_ships) return false;
  for (const Band& band : bands) all.push_back({band.first + offset, band.more, band.directions});
  return true;
}

// This goes depth first, unlike stepping, since most squares that fail do so at the first look.
bool Lanes::of_quads(const Quad& square, int level, Bands& bands) {
  const auto nine = worker_->store().windows(square);
  for (const Quad& part : nine) cache_->prefetch(question_, part);
  std::span<const Band> unused;
  if (std::ranges::any_of(
          nine, [&](const Quad& part) { return cache_->find(question_, part, unused) == false; }))
    return false;
  const std::int32_t pitch = 1 << (level - 2);
  for (int i = 0; i < std::ssize(nine); ++i) {
    if (!add(nine[i], level - 1, axis_.lane(i % 3, i / 3) * pitch, bands)) return false;
  }
  return true;
}

bool Lanes::of_leaves(const Quad& square, Bands& bands) const {
  const Store& store = worker_->store();
  SquareRows before{};
  for (int i = 0; const Id child : square.children()) {
    for (int y = i / 2 * kLeafSide; const std::uint32_t row : store.leaf(child).rows) {
      before[y++] |= row << i % 2 * kLeafSide;
    }
    ++i;
  }
  SquareRows after = before;
  std::uint64_t used = lanes_in_use(before, 0, axis_);
  for (int generation = 1; generation <= Axis::kPeriod; ++generation) {
    kernel_->advance_rows(after, generation - 1);
    used |= lanes_in_use(after, generation, axis_);
  }
  const std::uint64_t forwards = ~lanes_astray(before, after, 1, axis_);
  const std::uint64_t backwards = ~lanes_astray(before, after, -1, axis_);
  for (; used != 0; used &= used - 1) {
    const int bit = std::countr_zero(used);
    const auto directions = static_cast<std::uint16_t>((forwards >> bit & 1) * Band::kForwards +
                                                       (backwards >> bit & 1) * Band::kBackwards);
    if (directions == 0) return false;
    bands.push_back({bit + std::min(axis_.lane(0, kSquareSide - 1), 0), 0, directions});
  }
  return true;
}

// Bands within reach of each other become one, and must agree on a direction.
bool Lanes::join(Bands& bands) const {
  if (bands.empty()) return true;
  std::ranges::sort(bands, {}, &Band::first);
  Band* whole = bands.data();
  for (const Band band : std::span(bands).subspan(1)) {
    if (whole->last() + axis_.reach() < band.first) {
      *++whole = band;
      continue;
    }
    const std::int32_t more = std::max(whole->last(), band.last()) - whole->first;
    whole->more = static_cast<std::uint16_t>(more);
    whole->directions &= band.directions;
    if (whole->directions == 0 || whole->more != more) return false;
  }
  bands.resize(whole - bands.data() + 1);
  return bands.size() <= LaneCache::kMostBands;
}

}  // namespace hashlife
