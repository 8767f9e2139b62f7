#pragma once

#include <optional>

#include "engine/core/bigint.h"
#include "engine/core/rect.h"
#include "engine/tree/store.h"

namespace hashlife {

// Cells at a place on the plane: a square of side 2^level whose top-left cell is (x, y), with
// nothing around it. A cheap value that keeps its own squares alive.
class Tree : public RootSet {
 public:
  // The root is always a Quad, so the level is above kLeafLevel.
  static constexpr int kMinLevel = kLeafLevel + 1;

  explicit Tree(Store& store) : RootSet(store) {}
  Tree(Store& store, Id root, int level, BigInt x, BigInt y, int leaf_level = kLeafLevel);

  // Another tree with the same kind of leaves.
  [[nodiscard]] Tree like(Id root, int level, BigInt x, BigInt y) const {
    return {store(), root, level, std::move(x), std::move(y), leaf_level_};
  }
  [[nodiscard]] Tree moved(const BigInt& dx, const BigInt& dy) const {
    return like(root_, level_, x_ + dx, y_ + dy);
  }

  [[nodiscard]] Id root() const { return root_; }
  [[nodiscard]] int level() const { return level_; }
  // Below kLeafLevel for cells of many states: see packing.h.
  [[nodiscard]] int leaf_level() const { return leaf_level_; }
  [[nodiscard]] const BigInt& x() const { return x_; }
  [[nodiscard]] const BigInt& y() const { return y_; }
  [[nodiscard]] Rect square() const {
    return {x_, y_, BigInt::power_of_two(level_), BigInt::power_of_two(level_)};
  }
  [[nodiscard]] bool empty() const { return root_ == kEmpty; }

  void keep_needed(Marker& marker) const override { marker.keep(root_); }

 private:
  Id root_ = kEmpty;
  int level_ = kMinLevel;
  int leaf_level_ = kLeafLevel;
  BigInt x_;
  BigInt y_;
};

// The same cells in the middle of a square of twice the side.
Tree padded(const Tree& tree);

// The same cells in a square that is less than four times their extent, or of the least level.
Tree trimmed(const Tree& tree);

// Undoes padded() as far as the cells allow, which keeps the boundaries between squares where they
// were.
Tree unpadded(const Tree& tree);

// The square of side 2^level at (x, y), wherever that lies: cells outside it are dropped. It costs
// nothing where that is one of the tree's own squares, and otherwise linear in the distinct
// squares.
Tree reframed(const Tree& tree, const BigInt& x, const BigInt& y, int level);

// Visits the leaves that hold cells, with their corners counted from the tree's, until `visit`
// returns false. True if it saw them all. The level must be below 63.
bool each_leaf(const Tree& tree, absl::FunctionRef<bool(Id, std::int64_t x, std::int64_t y)> visit);
// The same for a square that need not be stored.
bool each_leaf(const Store& store, const Quad& square, int level, int leaf_level,
               absl::FunctionRef<bool(Id, std::int64_t x, std::int64_t y)> visit);

// Nothing for an empty tree. Visits only the distinct squares along the four edges.
std::optional<Rect> bounding_box(const Tree& tree);

struct Point {
  BigInt x;
  BigInt y;
};

}  // namespace hashlife
