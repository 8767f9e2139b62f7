#include "engine/step/streams/layers.h"

#include <algorithm>
#include <cstring>

#include "engine/step/hashing/lookup.h"
#include "engine/step/hashing/tags.h"

namespace hashlife {
namespace {

// A pair is stored as a Quad that ends in this id, which no leaf has. It links to its opened form.
constexpr Id kPairMark = kLeafFlag;

Quad pair_of(Id forwards, Id backwards) {
  return (forwards | backwards) == kEmpty ? Quad{} : Quad{forwards, backwards, kEmpty, kPairMark};
}

}  // namespace

Id Layers::pair(Id forwards, Id backwards) { return worker_->intern(pair_of(forwards, backwards)); }

std::optional<std::array<Quad, 2>> Layers::of(const Quad& square) const {
  for (const Id child : square.children()) {
    if (child != kEmpty && store_->quad(child).se != kPairMark) return std::nullopt;
  }
  const auto layer = [&](Id Quad::*which) {
    return Quad{store_->quad(square.nw).*which, store_->quad(square.ne).*which,
                store_->quad(square.sw).*which, store_->quad(square.se).*which};
  };
  return {{layer(&Quad::nw), layer(&Quad::ne)}};
}

void Layers::gather(std::span<Quad> squares, Worker::Frame& frame) {
  for (Quad& square : squares) {
    const auto two = of(square);
    if (!two) continue;
    Id* ids = frame.ids(two->size());
    worker_->intern<Quad>(*two, ids);
    square = pair_of(ids[0], ids[1]);
  }
}

void Layers::open_children(std::span<Quad> squares, int level, Worker::Frame& frame) {
  Id* ids = frame.ids(4 * squares.size());
  for (Quad& square : squares) {
    for (const Id child : square.children()) *ids++ = opened(child, level - 1);
    square = quad_at(ids - 4);
  }
}

Id Layers::opened(Id id, int level) {
  Slot<Quad>& cell = store_->table<Quad>().slot_of(id);
  if (cell.value.se != kPairMark) return id;
  Id open = cell.link.load(std::memory_order_acquire);
  if (open != kNoLink) return open;
  if (level < kLowestSquare) {
    open = merged(cell.value.nw, cell.value.ne, level);
  } else {
    std::array<Quad, 4> pairs{};
    std::ranges::transform(store_->quad(cell.value.nw).children(),
                           store_->quad(cell.value.ne).children(), pairs.begin(), pair_of);
    Worker::Frame frame(*worker_);
    Id* children = frame.ids(pairs.size());
    worker_->intern<Quad>(pairs, children);
    open = worker_->intern(quad_at(children));
  }
  cell.link.store(open, std::memory_order_release);
  return open;
}

Id Layers::merged(Id one, Id other, int level) {
  if (one == kEmpty || other == kEmpty) return one | other;
  if (level == kLeafLevel) return worker_->intern(store_->leaf(one) | store_->leaf(other));
  Worker::Frame frame(*worker_);
  Id* children = frame.ids(4);
  std::ranges::transform(store_->quad(one).children(), store_->quad(other).children(), children,
                         [&](Id a, Id b) { return merged(a, b, level - 1); });
  return worker_->intern(quad_at(children));
}

Id Layers::flattened(Id id, int level) {
  if (id == kEmpty || level < kLowestSquare) return opened(id, level);
  worker_->poll();
  Worker::Frame frame(*worker_);
  Id* flat = frame.ids(1);
  const Quad key = store_->quad(id);
  if (Misses(*worker_, frame, tags::kFlattened, level, {&key, 1}, flat).distinct().empty())
    return *flat;
  Id* children = frame.ids(4);
  *flat = opened(id, level);
  std::ranges::transform(store_->quad(*flat).children(), children,
                         [&](Id child) { return flattened(child, level - 1); });
  *flat = worker_->intern(quad_at(children));
  remember(*worker_, tags::kFlattened, level, {&key, 1}, flat);
  return *flat;
}

struct Layers::Sorting {
  Axis axis;
  Bands bands;

  // The ways of the bands that cross a square whose top-left cell is in `lane`.
  [[nodiscard]] unsigned ways(std::int32_t lane, int side) const {
    const std::int32_t first = lane + std::min(axis.lane(0, side - 1), 0);
    const std::int32_t last = first + axis.reach() / 2 * (side - 1);
    unsigned all = 0;
    for (const Band& band : bands)
      all |= band.first <= last && first <= band.last() ? band.ways : 0;
    return all;
  }
};

Id Layers::sorted(Id result, const Quad& square, const Kernel& kernel, AxisSet axes) {
  for (std::size_t axis = 0; axis < axes.size() && result != kEmpty; ++axis) {
    auto bands =
        axes[axis] ? Lanes(*worker_, kernel, axis).of(square, kLowestSquare) : std::nullopt;
    if (!bands) continue;
    const std::int32_t inset = 1 << (kLowestSquare - 2);
    Worker::Frame frame(*worker_);
    Id* two = frame.empty_ids(2);
    sort(result, kLowestSquare - 1, kAxes[axis].lane(inset, inset),
         {kAxes[axis], std::move(*bands)}, two, two + 1);
    return pair(two[0], two[1]);
  }
  return result;
}

// The two results are rooted, and start out empty.
void Layers::sort(Id id, int level, std::int32_t lane, const Sorting& sorting, Id* forwards,
                  Id* backwards) {
  if (id == kEmpty) return;
  const unsigned ways = sorting.ways(lane, 1 << level);
  if (ways != (Band::kForwards | Band::kBackwards)) {
    *(ways == Band::kBackwards ? backwards : forwards) = id;
  } else if (level == kLeafLevel) {
    std::array<Leaf, 2> two{};
    for (int y = 0; y < kLeafSide; ++y) {
      for (unsigned row = store_->leaf(id).rows[y]; row != 0; row &= row - 1) {
        const int x = std::countr_zero(row);
        const bool back = sorting.ways(lane + sorting.axis.lane(x, y), 1) == Band::kBackwards;
        two[back ? 1 : 0].rows[y] |= 1U << x;
      }
    }
    *forwards = worker_->intern(two[0]);
    *backwards = worker_->intern(two[1]);
  } else {
    Worker::Frame frame(*worker_);
    Id* parts = frame.empty_ids(8);
    const std::int32_t half = 1 << (level - 1);
    for (int i = 0; const Id child : store_->quad(id).children()) {
      sort(child, level - 1, lane + sorting.axis.lane(i % 2 * half, i / 2 * half), sorting,
           parts + i, parts + 4 + i);
      ++i;
    }
    *forwards = worker_->intern(quad_at(parts));
    *backwards = worker_->intern(quad_at(parts + 4));
  }
}

}  // namespace hashlife
