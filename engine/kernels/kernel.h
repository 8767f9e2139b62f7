#pragma once

#include <optional>
#include <span>

#include "engine/core/bigint.h"
#include "engine/kernels/vector_target.h"
#include "engine/rules/rule.h"
#include "engine/tree/store.h"

namespace hashlife {

// All that stepping knows of a rule: its base case, and how far that reaches. It ignores the grid.
class Kernel {
 public:
  explicit Kernel(const Rule& rule, const VectorTarget& target = vector_targets().front());

  [[nodiscard]] const Rule& rule() const { return rule_; }

  // Under B0 the background may blink, and then a kernel is for even generations or for odd ones.
  [[nodiscard]] bool blinks() const { return blinks_; }
  [[nodiscard]] bool odd() const { return odd_; }
  [[nodiscard]] Kernel after(const BigInt& generations) const;

  // The base case takes a square of this level through up to 2^generations_log2() generations.
  [[nodiscard]] int level() const { return level_; }
  [[nodiscard]] int generations_log2() const { return generations_log2_; }
  [[nodiscard]] std::size_t leaves_in_middle() const {
    return std::size_t{1} << 2 * (level_ - 1 - leaf_level_);
  }
  // The time for one, against the recursion's for any other square.
  [[nodiscard]] std::uint64_t base_cost() const { return base_cost_; }
  // Writes the leaves in the middle of each square, `generations` later, with each four that make a
  // Quad next to each other.
  void advance_squares(Store& store, std::span<const Quad> squares, int generations,
                       Leaf* middles) const;

  // Whether it steps two states at range 1, a cell to a bit. The next three calls need that.
  [[nodiscard]] bool bitwise() const { return bitwise_; }
  // Takes each target Tile::kGenerations past its sources, and notes where it changed.
  void advance_tiles(Drift drift, std::span<TilePass> passes) const {
    target_.advance_tiles(circuits_, drift, passes);
  }
  // One generation, `elapsed` after the kernel's own, in place. The outermost cells come out wrong.
  void advance_rows(SquareRows& rows, std::int64_t elapsed) const {
    target_.advance_square_rows(circuits_[elapsed & 1], rows);
  }
  // The same for an even number of rows. The first and the last stay as they are.
  void advance_rows(std::span<WordRow> rows, std::int64_t elapsed) const {
    target_.advance_word_rows(circuits_[elapsed & 1], rows);
  }
  // The time for a tile, against Life's.
  [[nodiscard]] double tile_cost() const;

  // For a kernel that is not bitwise: one generation, `elapsed` after the kernel's own.
  void advance_cells(const CellPass& pass, std::int64_t elapsed) const;
  // The time for one cell of that, against the recursion's for a square.
  [[nodiscard]] double cell_cost() const;

 private:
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
