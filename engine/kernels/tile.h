#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace hashlife {

// A rectangle of cells, for stepping without the memo. One pass advances it by kGenerations, which
// takes a margin of that many cells on each side. The width is chosen so that a row and both its
// margins fill one 64-bit word.
struct alignas(64) Tile {
  static constexpr std::size_t kGenerations = 4;
  static constexpr std::size_t kOverlap = 2 * kGenerations;
  static constexpr std::size_t kWidth = 64 - kOverlap;
  static constexpr std::size_t kHeight = 24;

  // Bit x of rows[y] is the cell in column x.
  std::array<std::uint64_t, kHeight> rows;
};

// Each pass shifts the grid of tiles diagonally by kGenerations cells, in one of these directions.
// A new tile then depends on four old ones instead of nine: the one that it mostly covers, and the
// three next to that one in the direction of the drift.
enum class Drift : std::uint8_t { kSouthEast, kNorthWest };

// The work of one pass on one tile: four tiles to read, and one to overwrite.
struct TilePass {
  // The bits of `changes`, which say where the target differs from what it held before. The edges
  // are the strips, kOverlap cells wide, that neighbouring tiles read in a pass of the opposite
  // drift. After a south-east pass the side edge is the eastern one and the end edge the southern;
  // after a north-west pass they are the western and the northern. The corner is where they cross.
  static constexpr unsigned kAnywhere = 1;
  static constexpr unsigned kSideEdge = 2;
  static constexpr unsigned kEndEdge = 4;
  static constexpr unsigned kCorner = 8;

  std::array<const Tile*, 4> sources;  // North-west, north-east, south-west, south-east.
  Tile* target;
  unsigned changes;
};

}  // namespace hashlife
