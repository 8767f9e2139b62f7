#include "engine/step/streams/layers.h"

#include <algorithm>

#include "engine/step/hashing/hashing.h"
#include "engine/step/hashing/lookup.h"

namespace hashlife {
namespace {

// A pair is stored as a Quad that ends in this id, which no leaf has.
constexpr Id kPairMark = kLeafFlag;
// The memo remembers each pair's opened form, and each square's flattened one.
constexpr Memo::Tag kOpenedTag = Hashing::kSpareTags[0];
constexpr Memo::Tag kFlattenedTag = Hashing::kSpareTags[1];

// Looks up a stored square under a tag, and calls `make` if the memo lacks it.
Id memoised(Worker& worker, Memo::Tag tag, int level, const Quad key,
            absl::FunctionRef<Id()> make) {
  Worker::Frame frame(worker);
  Id* result = frame.ids(1);
  if (Misses(worker, frame, tag, level, {&key, 1}, result).distinct().empty()) return *result;
  *result = make();
  remember(worker, tag, level, {&key, 1}, result);
  return *result;
}

Quad pair_of(Id forwards, Id backwards) {
  return (forwards | backwards) == kEmpty ? Quad{} : Quad{forwards, backwards, kEmpty, kPairMark};
}

}  // namespace

void Layers::pair_all(std::span<const Id> layers, Id* pairs) {
  Worker::Frame frame(*worker_);
  const std::span quads(frame.scratch<Quad>(layers.size() / 2), layers.size() / 2);
  for (std::size_t i = 0; i < quads.size(); ++i)
    quads[i] = pair_of(layers[2 * i], layers[2 * i + 1]);
  worker_->intern<Quad>(quads, pairs);
}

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
  Quad* layers = frame.scratch<Quad>(2 * squares.size());
  auto* paired = frame.scratch<std::size_t>(squares.size());
  std::size_t count = 0;
  store_->prefetch_children(squares);
  for (std::size_t i = 0; i < squares.size(); ++i) {
    const auto two = of(squares[i]);
    if (!two) continue;
    std::ranges::copy(*two, layers + 2 * count);
    paired[count++] = i;
  }
  Id* ids = frame.ids(2 * count);
  worker_->intern<Quad>({layers, 2 * count}, ids);
  for (std::size_t i = 0; i < count; ++i) squares[paired[i]] = pair_of(ids[2 * i], ids[2 * i + 1]);
}

void Layers::open_children(std::span<Quad> squares, int level, Worker::Frame& frame) {
  Id* ids = frame.ids(4 * squares.size());
  for (Quad& square : squares) {
    for (const Id child : square.children()) *ids++ = opened(child, level - 1);
    square = quad_at(ids - 4);
  }
}

Id Layers::opened(Id id, int level) {
  const Quad& pair = store_->quad(id);
  return pair.se != kPairMark
             ? id
             : memoised(*worker_, kOpenedTag, level, pair, [&] { return open(pair, level); });
}

// A pair of the lowest level becomes a plain square, and a higher one a square of four pairs.
Id Layers::open(const Quad& pair, int level) {
  if (level < kLowestSquare) return merged(pair.nw, pair.ne, level);
  std::array<Quad, 4> pairs{};
  std::ranges::transform(store_->quad(pair.nw).children(), store_->quad(pair.ne).children(),
                         pairs.begin(), pair_of);
  Worker::Frame frame(*worker_);
  Id* children = frame.ids(pairs.size());
  worker_->intern<Quad>(pairs, children);
  return worker_->intern(quad_at(children));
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
  return memoised(*worker_, kFlattenedTag, level, store_->quad(id), [&] {
    Worker::Frame frame(*worker_);
    Id* children = frame.ids(4);
    Id* whole = frame.ids(1);
    *whole = opened(id, level);
    std::ranges::transform(store_->quad(*whole).children(), children,
                           [&](Id child) { return flattened(child, level - 1); });
    return worker_->intern(quad_at(children));
  });
}

struct Layers::Sorting {
  Axis axis;
  const Bands& bands;

  // The directions of the bands that cross a square whose top-left cell is in `lane`.
  [[nodiscard]] unsigned directions(std::int32_t lane, int side) const {
    const std::int32_t first = lane + std::min(axis.lane(0, side - 1), 0);
    const std::int32_t last = first + axis.reach() / 2 * (side - 1);
    unsigned all = 0;
    for (const Band& band : bands)
      all |= band.first <= last && first <= band.last() ? band.directions : 0;
    return all;
  }
};

Id Layers::sorted(Id result, const Axis& axis, const Bands& bands) {
  const std::int32_t inset = 1 << (kLowestSquare - 2);
  Worker::Frame frame(*worker_);
  Id* two = frame.empty_ids(2);
  sort(result, kLowestSquare - 1, axis.lane(inset, inset), {axis, bands}, two, two + 1);
  return worker_->intern(pair_of(two[0], two[1]));
}

// Splits a square by the directions of its lanes. The two results must be rooted, and start out
// empty.
void Layers::sort(Id id, int level, std::int32_t lane, const Sorting& sorting, Id* forwards,
                  Id* backwards) {
  if (id == kEmpty) return;
  const unsigned directions = sorting.directions(lane, 1 << level);
  if (directions != (Band::kForwards | Band::kBackwards)) {
    *(directions == Band::kBackwards ? backwards : forwards) = id;
  } else if (level == kLeafLevel) {
    std::array<Leaf, 2> two{};
    for (int y = 0; y < kLeafSide; ++y) {
      for (unsigned row = store_->leaf(id).rows[y]; row != 0; row &= row - 1) {
        const int x = std::countr_zero(row);
        const bool back = sorting.directions(lane + sorting.axis.lane(x, y), 1) == Band::kBackwards;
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
