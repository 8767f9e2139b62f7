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

void append(std::span<const Band> bands, std::int32_t offset, Bands& all) {
  for (const Band& band : bands) all.push_back({band.first + offset, band.more, band.directions});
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
  if (!examine(square, level, *bands)) bands.reset();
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
  Bands some;
  Bands others;
  return add(layers[0], level, 0, some) && add(layers[1], level, 0, others) &&
         !come_within(some, others, axis_.reach());
}

// Adds the square's bands to `all`, moved by `offset` lanes, if the cache has them. False if it
// holds more than ships.
std::optional<bool> Lanes::add_known(const Quad& square, std::int32_t offset, Bands& all) const {
  if (square.empty()) return true;
  std::span<const Band> bands;
  const std::optional<bool> only_ships = cache_->find(question_, square, bands);
  append(bands, offset, all);
  return only_ships;
}

// The same for any square.
bool Lanes::add(const Quad& square, int level, std::int32_t offset, Bands& all) {
  if (const auto known = add_known(square, offset, all)) return *known;
  Bands bands;
  const bool only_ships = examine(square, level, bands);
  cache_->remember(*worker_, question_, square, only_ships ? &bands : nullptr);
  append(bands, offset, all);
  return only_ships;
}

bool Lanes::examine(const Quad& square, int level, Bands& bands) {
  worker_->poll();
  ++worker_->work.squares;
  return (level == kernel_->level() ? of_leaves(square, bands) : of_quads(square, level, bands)) &&
         join(bands);
}

// This goes depth first, unlike stepping, since most squares that fail do so at the first look.
bool Lanes::of_quads(const Quad& square, int level, Bands& bands) {
  const auto nine = worker_->store().windows(square);
  const auto offset = [&](int i) { return axis_.lane(i % 3, i / 3) * (1 << (level - 2)); };
  for (const Quad& part : nine) cache_->prefetch(question_, part);
  absl::InlinedVector<int, 9> unknown;
  for (int i = 0; i < std::ssize(nine); ++i) {
    const std::optional<bool> only_ships = add_known(nine[i], offset(i), bands);
    if (only_ships == false) return false;
    if (!only_ships) unknown.push_back(i);
  }
  return std::ranges::all_of(unknown,
                             [&](int i) { return add(nine[i], level - 1, offset(i), bands); });
}

bool Lanes::of_leaves(const Quad& square, Bands& bands) const {
  const SquareRows before = rows_of(worker_->store(), square);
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
