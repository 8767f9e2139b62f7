#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "engine/core/bigint.h"
#include "engine/core/hash_map.h"
#include "engine/tree/tree.h"

namespace hashlife {

// Builds a two-state tree from cells in reading order. Time and memory depend on the number of
// calls, and not on the length of a run.
//
// Cells are gathered into a band of kLeafSide rows. A finished band becomes a strip, which is a
// run-length encoded row of squares. Strips are merged in pairs into strips of the next level up,
// until one square holds everything.
class RowBuilder : public RootSet {
 public:
  static constexpr int kWordLevel = 6;
  static constexpr unsigned kWordCells = 1U << kWordLevel;

  // The first cell of the first row is (x, y).
  RowBuilder(Store& store, const BigInt& x, const BigInt& y);

  // Appends `count` cells, with the leftmost in the lowest bit. `count` must be below kWordCells.
  void add_cells(std::uint64_t bits, unsigned count) {
    word_ |= bits << offset_;
    offset_ += count;
    if (offset_ < kWordCells) return;
    next_word();
    offset_ -= kWordCells;
    word_ = bits >> (count - offset_);
  }
  // Appends kWordCells cells for each.
  void add_words(std::span<const std::uint64_t> words);
  void add_run(bool live, const BigInt& count);
  // Moves to the start of the row `count` further down.
  void end_rows(const BigInt& count);

  // The column and the row of the next cell, counted from the first cell.
  [[nodiscard]] std::pair<BigInt, BigInt> position() const {
    return {(column_ << kWordLevel) + offset_ - left_, y_ - top_};
  }
  // The number of rows so far. The current row counts only if it has any cells, dead or live.
  [[nodiscard]] BigInt rows() const;

  Tree finish();

  void keep_needed(Marker& marker) const override;

 private:
  // A piece, one word wide, of the band of kLeafSide rows that is being filled.
  struct Block {
    BigInt column;
    std::array<std::uint64_t, kLeafSide> rows{};
    std::uint16_t toggles = 0;  // The rows in which a run of wholly live words starts or ends.
  };

  // A row of squares of one level, run-length encoded: ids[i] repeats from column starts[i] up to
  // the next start, and the last id is kEmpty. Rows and columns are counted in squares of that
  // level.
  struct Strip {
    int level;
    BigInt row;
    Vector<BigInt> starts;
    Vector<Id> ids;
    std::size_t heap_bytes = 0;
  };

  template <typename Square>
  class Appender;

  Block& block();
  void next_word();
  void end_band();
  Strip& push_strip(int level, BigInt row);
  void raise_last_strip();

  // The positions below count from (-half_, -half_ + 1), so that none is negative. left_ and top_
  // are the position of the first cell.
  BigInt half_;
  BigInt left_;
  BigInt top_;

  // The next cell is in row y_, at bit offset_ of the row's word number column_. word_ holds the
  // cells of that word so far.
  BigInt y_;
  BigInt column_;
  unsigned offset_ = 0;
  std::uint64_t word_ = 0;

  Vector<Block> blocks_;
  HashMap<BigInt, std::size_t> block_at_;
  std::size_t last_block_ = 0;
  Charge block_columns_;
  Vector<Strip> strips_;  // From north to south, and so from large squares to small.
  Charge strip_starts_;
  StopCheck stop_check_;
};

}  // namespace hashlife
