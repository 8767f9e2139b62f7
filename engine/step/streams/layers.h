#pragma once

#include <array>
#include <optional>
#include <span>

#include "engine/step/hashing/worker.h"
#include "engine/step/streams/lanes.h"

// Within a jump of StreamLife, a square that holds only ships may be a *pair* of layers: two plain
// squares, with the ships that go forwards and with those that go backwards. Its cells are those of
// both. Pairs stand among the children of ordinary squares, so they are kept in the store too, and
// marked.
namespace hashlife {

// The arguments of all calls must be rooted, and the ids that they return are not.
class Layers {
 public:
  // Squares of this level are the lowest whose children or results may be pairs.
  static constexpr int kLowestSquare = 9;

  explicit Layers(Worker& worker) : worker_(&worker), store_(&worker.store()) {}

  // The pair of each two ids in a row: the forward layer, and then the backward one.
  void pair_all(std::span<const Id> layers, Id* pairs);

  // The square's two layers, if each child is a pair or empty.
  [[nodiscard]] std::optional<std::array<Quad, 2>> of(const Quad& square) const;

  // Replaces each square that has two layers with their pair, ready to be interned.
  void gather(std::span<Quad> squares, Worker::Frame& frame);

  // Replaces each child that is a pair with a Quad of the same cells.
  void open_children(std::span<Quad> squares, int level, Worker::Frame& frame);

  // The result of a square of the lowest level as a pair, given the bands of that square.
  Id sorted(Id result, const Axis& axis, const Bands& bands);

  // The same cells without pairs.
  Id flattened(Id id, int level);

 private:
  struct Sorting;

  Id opened(Id id, int level);
  Id open(const Quad& pair, int level);
  Id merged(Id one, Id other, int level);
  void sort(Id id, int level, std::int32_t lane, const Sorting& sorting, Id* forwards,
            Id* backwards);

  Worker* worker_;
  Store* store_;
};

}  // namespace hashlife
