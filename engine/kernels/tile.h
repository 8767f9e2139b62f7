#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace hashlife {

// A piece of the plane for stepping without the memo. With the margin that one pass uses up, a row
// is one word.
struct alignas(64) Tile {
  static constexpr std::size_t kGenerations = 4;
  static constexpr std::size_t kOverlap = 2 * kGenerations;
  static constexpr std::size_t kWidth = 64 - kOverlap;
  static constexpr std::size_t kHeight = 24;

  // Bit x of rows[y] is the cell in column x.
  std::array<std::uint64_t, kHeight> rows;
};

// A pass moves the grid by kGenerations cells along the diagonal, so a new tile depends on just
// four old ones: the one that it mostly covers, and the three next to it in that direction.
enum class Drift : std::uint8_t { kSouthEast, kNorthWest };

struct TilePass {
  // Where a tile differs from what it replaced. The edges are those that the opposite pass reads
  // from a neighbour.
  static constexpr unsigned kAnywhere = 1;
  static constexpr unsigned kSideEdge = 2;
  static constexpr unsigned kEndEdge = 4;
  static constexpr unsigned kCorner = 8;

  std::array<const Tile*, 4> sources;  // North-west, north-east, south-west, south-east.
  Tile* target;
  unsigned changes;
};

}  // namespace hashlife
