#pragma once

#include <deque>

#include "engine/tree/packing.h"
#include "engine/tree/row_builder.h"

namespace hashlife {

// Like RowBuilder, but for cells of any state. A file may name its rule after its cells, so the
// number of states is not known in advance. Each bit of the states therefore goes to a two-state
// RowBuilder of its own, a plane, which is added when a state first needs it.
class StateBuilder {
 public:
  StateBuilder(Store& store, BigInt x, BigInt y) : x_(std::move(x)), y_(std::move(y)) {
    planes_.emplace_back(store, x_, y_);
  }

  // The only plane, to which cells may be added directly for speed. Null once a state above 1 has
  // been added.
  [[nodiscard]] RowBuilder* only_plane() {
    return planes_.size() == 1 ? &planes_.front() : nullptr;
  }

  void add_run(int state, const BigInt& count);
  void end_rows(const BigInt& count);
  [[nodiscard]] BigInt rows() const { return planes_.front().rows(); }

  // Returns the tree, with the highest leaf level that has room for the states that were added.
  Tree finish();

 private:
  BigInt x_;
  BigInt y_;
  std::deque<RowBuilder> planes_;
};

// Builds a tree from cells in reading order, each with a `y`, an `x` and a `state`.
template <typename Cell>
Tree tree_of(Store& store, const Vector<Cell>& cells, int leaf_level) {
  if (cells.empty()) return repacked(Tree(store), leaf_level);
  const auto left = std::ranges::min(cells, {}, &Cell::x).x;
  Cell next = {cells.front().y, left};
  StateBuilder builder(store, next.x, next.y);
  for (const Cell& cell : cells) {
    if (cell.y != next.y) builder.end_rows(cell.y - next.y);
    builder.add_run(0, cell.x - (cell.y != next.y ? left : next.x));
    builder.add_run(cell.state, 1);
    next = {cell.y, cell.x + 1};
  }
  return repacked(builder.finish(), leaf_level);
}

}  // namespace hashlife
