#pragma once

#include <optional>
#include <span>

#include "engine/core/bigint.h"
#include "engine/kernels/patch.h"
#include "engine/kernels/vector_target.h"
#include "engine/rules/rule.h"
#include "engine/tree/store.h"

namespace hashlife {

// For a square of four leaves.
SquareRows rows_of(const Store& store, const Quad& square);

// All that the stepping code knows of a rule: how to advance small pieces of a pattern cell by
// cell. The chief of these is the base case of the recursion, which takes a small square and
// computes its middle (the central square of half the side) some generations later. A kernel
// ignores the rule's grid.
//
// A cost unit is the time that the recursion takes to compute one square that the memo lacks.
class Kernel {
 public:
  explicit Kernel(const Rule& rule, const VectorTarget& target = vector_targets().front());

  [[nodiscard]] const Rule& rule() const { return rule_; }

  // Under B0 the background may blink, being dead and live in turn. Even and odd generations then
  // step differently, so a kernel is made for starting at one or the other.
  [[nodiscard]] bool blinks() const { return blinks_; }
  [[nodiscard]] bool odd() const { return odd_; }
  // The kernel that carries on once this one has run for that many generations.
  [[nodiscard]] Kernel after(const BigInt& generations) const;

  // The base case takes a square of this level through up to 2^generations_log2() generations.
  [[nodiscard]] int level() const { return level_; }
  [[nodiscard]] int generations_log2() const { return generations_log2_; }
  [[nodiscard]] std::size_t leaves_in_middle() const {
    return std::size_t{1} << 2 * (level_ - 1 - leaf_level_);
  }
  // The time that one base case takes, in cost units.
  [[nodiscard]] std::uint64_t base_cost() const { return base_cost_; }
  // The base case. For each square, writes the leaves_in_middle() leaves of its middle as they are
  // `generations` later. Four leaves that make up a Quad are written next to each other.
  void advance_squares(Store& store, std::span<const Quad> squares, int generations,
                       Leaf* middles) const;

  // Whether the rule has two states and range 1, and so is stepped with a cell in each bit.
  // advance_tiles() and advance_rows() work only if it is.
  [[nodiscard]] bool bitwise() const { return bitwise_; }
  // For each pass, computes the target tile as it is `generations` after the source tiles, and
  // records where the target changed. They are at most Tile::kGenerations.
  void advance_tiles(Drift drift, std::size_t generations, std::span<TilePass> passes) const {
    target_.advance_tiles(circuits_, drift, generations, passes);
  }
  [[nodiscard]] std::size_t count_cells(const Tile& tile) const {
    return target_.count_cells(tile);
  }
  // Advances the rows by one generation, in place. `elapsed` is the number of generations already
  // run with this kernel, which matters if the background blinks. The outermost cells come out
  // wrong.
  void advance_rows(SquareRows& rows, std::int64_t elapsed) const {
    target_.advance_square_rows(circuits_[elapsed & 1], rows);
  }
  // The same for any even number of rows. The first and the last row are read but not changed.
  void advance_rows(std::span<WordRow> rows, std::int64_t elapsed) const {
    target_.advance_word_rows(circuits_[elapsed & 1], rows);
  }
  // Its number, if it is one of Wolfram's rules: live cells stay, and births depend on the three
  // cells above.
  [[nodiscard]] std::optional<unsigned> wolfram() const { return rule_.definition().wolfram; }
  // The time that a tile takes under this rule, as a multiple of the time that it takes under Life.
  [[nodiscard]] double tile_cost() const;

  // Whether the rule has B0, so that a tree holds the cells that differ from the background.
  [[nodiscard]] bool births_in_empty_space() const;
  // For a rule without that: the same kernel, with which advance_cells() works even if it is
  // bitwise.
  [[nodiscard]] Kernel for_bytes() const;
  // Advances a rectangle of bytes by one generation, for a kernel that is not bitwise. `elapsed` is
  // as for advance_rows().
  void advance_cells(const CellPass& pass, std::int64_t elapsed) const;
  // Whether it works on one cell at a time, and so writes nothing outside the rectangle.
  [[nodiscard]] bool cell_by_cell() const { return rule_.cell_by_cell(); }
  // The time that advance_cells() takes for each cell, in cost units.
  [[nodiscard]] double cell_cost() const;

  // Whether it is Larger than Life of so long a range that it steps patches.
  [[nodiscard]] bool long_range() const { return rule_.range() > WideRule::kLongestByteRange; }
  // For such a kernel: the next generation. Only the cells whose x and y are both from `least` up
  // to `end` are computed.
  [[nodiscard]] Patch advance_patch(const Patch& patch, std::int64_t elapsed,
                                    std::ptrdiff_t least = PTRDIFF_MIN,
                                    std::ptrdiff_t end = PTRDIFF_MAX) const;
  // The most that each thread allocates while it steps cells, and beyond that for a base case. The
  // caller charges these to the budget, which threads cannot do.
  [[nodiscard]] std::size_t working_bytes() const;
  [[nodiscard]] std::size_t base_case_bytes() const;

 private:
  [[nodiscard]] const WideRule* wide() const {
    return std::get_if<WideRule>(&rule_.definition().transition);
  }
  [[nodiscard]] const WideRule::Phase& wide_phase(std::int64_t elapsed) const {
    return wide()->phases[(elapsed + (odd_ ? 1 : 0)) & 1];
  }
  void advance_long_range_square(const Store& store, const Quad& square, int generations,
                                 Leaf* middle) const;
  void advance_square(const Store& store, const Quad& square, int generations,
                      std::array<std::uint8_t*, 2> buffers, Leaf* middle) const;

  Rule rule_;
  VectorTarget target_;
  Circuits circuits_;
  std::optional<BlockTables> tables_;
  int leaf_level_;
  int level_;
  int generations_log2_;
  std::uint64_t base_cost_ = 1;
  bool bitwise_ = false;
  bool blinks_ = false;
  bool odd_ = false;
};

}  // namespace hashlife
