#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "engine/kernels/circuit.h"
#include "engine/kernels/tile.h"
#include "engine/rules/transition.h"
#include "engine/tree/node.h"
#include "engine/tree/table.h"

namespace hashlife {

// The circuits for the first and the second generation of a run. Later generations alternate
// between them.
using Circuits = std::array<Circuit, 2>;

// The cells of a square of four leaves: bit x of row y is the cell in column x.
using SquareRows = std::array<std::uint32_t, std::size_t{2} * kLeafSide>;

// One row from each of eight separate pictures, which are 64 cells wide. The lowest bit of a word
// is its westernmost cell.
struct alignas(64) WordRow {
  std::array<std::uint64_t, 8> words;
};

// A BlockRule of more than two states, in the form that byte shuffles look up.
struct alignas(16) BlockTables {
  BlockTables(const BlockRule& rule, int state_count);

  // Tables of 256 bits that say whether a cell is born, or survives. The index is the set of its
  // live neighbours: the bits of its 3x3 block without the centre.
  std::array<std::uint8_t, 32> birth{};
  std::array<std::uint8_t, 32> survival{};
  // The neighbours that the rule looks at, in the same form as that index.
  std::uint8_t neighbours;
  std::uint8_t last_state;
  bool history;
};

// The running sums of Larger than Life are kept for a strip of the plane at a time.
struct SumsLayout {
  static constexpr std::ptrdiff_t kStrip = 2048;
  // The taps lie up to this much beyond the range.
  static constexpr std::ptrdiff_t kPad = std::ptrdiff_t{2} * WideRule::kMostSums;

  static std::ptrdiff_t rows(std::ptrdiff_t range) { return 2 * range + kPad + 1; }
  static std::size_t bytes(std::ptrdiff_t range) {
    return (rows(range) + 16) * (kStrip + rows(range) + 128) * sizeof(std::uint32_t);
  }
};

// The kernels' entry points, as compiled for one instruction set.
struct VectorTarget {
  std::string_view name;
  void (*advance_squares)(const Circuits&, const Table<Leaf>&, std::span<const Quad>, int, Leaf*);
  void (*advance_tiles)(const Circuits&, Drift, std::size_t, std::span<TilePass>);
  std::size_t (*count_cells)(const Tile&);
  void (*advance_square_rows)(const Circuit&, SquareRows&);
  void (*advance_word_rows)(const Circuit&, std::span<WordRow>);
  void (*advance_cells)(const BlockTables&, const CellPass&);
  void (*advance_wide_cells)(const WideRule&, const WideRule::Phase&, const CellPass&);
  void (*advance_window)(const WideRule&, const WideRule::Phase&, const CellWindow&,
                         const CellWindow&);
};

// The targets that this processor can run, fastest first.
std::vector<VectorTarget> vector_targets();

}  // namespace hashlife
