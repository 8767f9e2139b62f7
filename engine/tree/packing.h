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

// The same where only so many columns and rows may be read, and the rest are empty.
Leaf pack_part(Bytes from, std::int64_t columns, std::int64_t rows, int leaf_level);

// A leaf of level `to`, no lower than `from`, with every bit set in each cell that is not in state
// 0.
Leaf occupied_cells(const Leaf& leaf, int from, int to);

int highest_state(const Tree& tree);

// Writes every cell of a square of side 2^level.
void unpack(const Store& store, Id id, int level, int leaf_level, Bytes to);
// The result is not rooted.
Id pack(Store& store, Bytes from, int level, int leaf_level);

// From the leaves that cover a rectangle at (0, 0), each given by its own top-left cell.
using LeafAt = absl::FunctionRef<Leaf(std::int64_t x, std::int64_t y)>;
Tree built_from_leaves(Store& store, int leaf_level, std::int64_t width, std::int64_t height,
                       LeafAt leaf_at);

// The new state for each old one. State 0 must stay 0.
using StateMap = std::array<std::uint8_t, 256>;
// The new states must fit the leaves.
Tree with_states_mapped(const Tree& tree, const StateMap& map, int leaf_level);
// The same cells in other leaves. The states must fit.
Tree repacked(const Tree& tree, int leaf_level);

// With every live cell in state 1.
Tree occupied(const Tree& tree);

// From two-state trees, one for each bit of the states, lowest first. They are left reframed.
Tree from_planes(std::span<Tree> planes);

}  // namespace hashlife
