#include "engine/step/streams/lanes.h"

#include <algorithm>
#include <bit>

#include "engine/step/hashing/lookup.h"
#include "engine/step/hashing/tags.h"

namespace hashlife {
namespace {

// The memo's answer for a square that holds more than ships. No leaf has this id.
constexpr Id kNoList = kLeafFlag;

// A square with more is left to its parts.
constexpr std::size_t kMostBands = 256;

using PackedBands = std::array<Band, sizeof(Leaf) / sizeof(Band)>;

constexpr int kSquareSide = 2 * kLeafSide;

// Bit 0 is the lowest lane of a square of four leaves. Only cells `depth` or more inside it count.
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
std::uint64_t lanes_astray(const SquareRows& before, SquareRows after, int way, const Axis& axis) {
  for (int y = Axis::kPeriod; y < kSquareSide - Axis::kPeriod; ++y) {
    after[y] ^= std::rotl(before[y - way * axis.dy], way * axis.dx);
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

Lanes::Lanes(Worker& worker, const Kernel& kernel, std::size_t axis)
    : worker_(&worker),
      kernel_(&kernel),
      axis_(kAxes[axis]),
      tag_(tags::kLanes + static_cast<Memo::Tag>(2 * axis + (kernel.odd() ? 1 : 0))) {}

std::optional<Bands> Lanes::of(const Quad& square, int level) {
  Worker::Frame frame(*worker_);
  Id* list = frame.ids(1);
  if (!find_all({&square, 1}, level, list)) return std::nullopt;
  Bands bands;
  unpack(*list, 0, bands);
  return bands;
}

bool Lanes::two_way(const Quad& square, int level) {
  const auto bands = of(square, level);
  const auto any = [&](unsigned way) {
    return std::ranges::any_of(*bands, [&](const Band& band) { return band.ways == way; });
  };
  return bands && any(Band::kForwards) && any(Band::kBackwards);
}

// Depth first, unlike stepping, since most squares that fail do so at the first look.
bool Lanes::find_all(std::span<const Quad> squares, int level, Id* lists) {
  Worker::Frame frame(*worker_);
  const Misses misses(*worker_, frame, tag_, level, squares, lists);
  Id* const found = frame.empty_ids(misses.distinct().size());
  misses.answer(found, lists);
  if (std::find(lists, lists + squares.size(), kNoList) != lists + squares.size()) return false;
  for (Id* list = found; const Quad& square : misses.distinct()) {
    worker_->poll();
    Bands bands;
    const bool only_ships =
        (level == kernel_->level() ? of_leaves(square, bands) : of_quads(square, level, bands)) &&
        join(bands);
    *list = only_ships ? pack(bands) : kNoList;
    remember(*worker_, tag_, level, {&square, 1}, list++);
    if (!only_ships) return false;
  }
  misses.answer(found, lists);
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
    const auto ways = static_cast<std::uint16_t>((forwards >> bit & 1) * Band::kForwards +
                                                 (backwards >> bit & 1) * Band::kBackwards);
    if (ways == 0) return false;
    bands.push_back({bit + std::min(axis_.lane(0, kSquareSide - 1), 0), 0, ways});
  }
  return true;
}

bool Lanes::of_quads(const Quad& square, int level, Bands& bands) {
  Worker::Frame frame(*worker_);
  const auto nine = worker_->store().windows(square);
  Id* lists = frame.ids(nine.size());
  if (!find_all(nine, level - 1, lists)) return false;
  const std::int32_t pitch = 1 << (level - 2);
  for (int i = 0; i < std::ssize(nine); ++i) {
    if (lists[i] != kEmpty) unpack(lists[i], axis_.lane(i % 3, i / 3) * pitch, bands);
  }
  return true;
}

// Bands within reach of each other are one, and must agree on a way.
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
    whole->ways &= band.ways;
    if (whole->ways == 0 || whole->more != more) return false;
  }
  bands.resize(whole - bands.data() + 1);
  return bands.size() <= kMostBands;
}

// A list lives in the store, as the memo's results must: a few bands in a Leaf, or a Quad of two
// lists.
Id Lanes::pack(std::span<const Band> bands) {
  PackedBands packed{};
  if (bands.size() <= packed.size()) {
    std::ranges::copy(bands, packed.begin());
    return worker_->intern(std::bit_cast<Leaf>(packed));
  }
  Worker::Frame frame(*worker_);
  Id* halves = frame.ids(2);
  const std::size_t half = std::bit_floor(bands.size() - 1);
  halves[0] = pack(bands.first(half));
  halves[1] = pack(bands.subspan(half));
  return worker_->intern(Quad{halves[0], halves[1], kEmpty, kEmpty});
}

void Lanes::unpack(Id list, std::int32_t offset, Bands& bands) const {
  if (list == kEmpty) return;
  const Store& store = worker_->store();
  if ((list & kLeafFlag) == 0) {
    unpack(store.quad(list).nw, offset, bands);
    unpack(store.quad(list).ne, offset, bands);
    return;
  }
  for (const Band& band : std::bit_cast<PackedBands>(store.leaf(list))) {
    if (band.ways == 0) break;
    bands.push_back({band.first + offset, band.more, band.ways});
  }
}

bool never_meet(Worker& worker, const Kernel& kernel, AxisSet axes,
                const std::array<Quad, 2>& layers, int level) {
  if (layers[0].empty() || layers[1].empty()) return true;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    if (!axes[axis]) continue;
    Lanes lanes(worker, kernel, axis);
    const auto some = lanes.of(layers[0], level);
    const auto others = some ? lanes.of(layers[1], level) : std::nullopt;
    if (others && !come_within(*some, *others, kAxes[axis].reach())) return true;
  }
  return false;
}

}  // namespace hashlife
