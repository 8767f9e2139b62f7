#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "engine/tree/tree.h"

// Cells of more than two states. Such a cell is a small square of a leaf's bits, so leaves hold
// fewer cells and lie at a lower level, and all else about a tree stays as it is.
//
//   leaf level   cells in a leaf   bits of a cell   states
//        4            16 x 16           1 x 1           2
//        3             8 x 8            2 x 2          16
//        2             4 x 4            4 x 4         256
//
// A state's lowest bits are in the cell's top row, and the rest in the next.
namespace hashlife {

inline constexpr int kLowestLeafLevel = 2;

// The highest leaf level with room for that many states.
constexpr int leaf_level_for(int states) {
  return states <= 2 ? kLeafLevel : (states <= 16 ? kLeafLevel - 1 : kLowestLeafLevel);
}

// Cells that are a byte each, in rows.
struct Bytes {
  std::uint8_t* cells;
  std::ptrdiff_t stride;

  [[nodiscard]] Bytes at(std::ptrdiff_t x, std::ptrdiff_t y) const {
    return {cells + y * stride + x, stride};
  }
};

// Room for the cells of any leaf.
using LeafCells = std::array<std::uint8_t, std::size_t{kLeafSide} * kLeafSide>;

void unpack(const Leaf& leaf, int leaf_level, Bytes to);
// The states must fit.
Leaf pack(Bytes from, int leaf_level);

// Like pack(), but reads no more than that many columns and rows. The rest of the leaf is empty.
Leaf pack_part(Bytes from, std::int64_t columns, std::int64_t rows, int leaf_level);

// Turns a leaf of level `from` into a mask of its occupied cells: a leaf of level `to` in which
// every bit is set in each cell that was not in state 0. `to` must be at least `from`; if it is
// higher, the cells fill only the top-left part of the result.
Leaf occupied_cells(const Leaf& leaf, int from, int to);

int highest_state(const Tree& tree);

// Writes every cell of a square of side 2^level.
void unpack(const Store& store, Id id, int level, int leaf_level, Bytes to);
// Builds a square of side 2^level from bytes. Nothing keeps the result alive, so the caller must
// put it in a RootSet before anything else is interned.
Id pack(Store& store, Bytes from, int level, int leaf_level);

// Builds a tree for a rectangle whose corner is (0, 0). It calls `leaf_at` with the top-left cell
// of each leaf that the rectangle touches.
using LeafAt = absl::FunctionRef<Leaf(std::int64_t x, std::int64_t y)>;
Tree built_from_leaves(Store& store, int leaf_level, std::int64_t width, std::int64_t height,
                       LeafAt leaf_at);

// The new state for each old one. State 0 must stay 0.
using StateMap = std::array<std::uint8_t, 256>;
// Replaces each cell's state as `map` says. The new states must fit leaves of `leaf_level`.
Tree with_states_mapped(const Tree& tree, const StateMap& map, int leaf_level);
// The same cells in leaves of another level, which must have room for their states.
Tree repacked(const Tree& tree, int leaf_level);

// A two-state tree that is live wherever this one has a cell that is not in state 0.
Tree occupied(const Tree& tree);

// Builds a tree of many states from two-state trees, one for each bit of the states, lowest first.
// As a side effect, the planes are all reframed to the same square.
Tree from_planes(std::span<Tree> planes);

}  // namespace hashlife
