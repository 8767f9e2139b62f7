#pragma once

#include <array>
#include <cstdint>

#include "engine/core/bigint.h"
#include "engine/core/hash_map.h"
#include "engine/tree/tree.h"

namespace hashlife {

// Builds a tree from cells in reading order. Time and memory follow the number of calls, never the
// length of a run.
class RowBuilder : public RootSet {
 public:
  static constexpr int kWordLevel = 6;
  static constexpr unsigned kWordCells = 1U << kWordLevel;

  // The first cell of the first row is (x, y).
  RowBuilder(Store& store, const BigInt& x, const BigInt& y);

  // Fewer than kWordCells cells, the leftmost in the lowest bit.
  void add_cells(std::uint64_t bits, unsigned count) {
    word_ |= bits << offset_;
    offset_ += count;
    if (offset_ < kWordCells) return;
    next_word();
    offset_ -= kWordCells;
    word_ = bits >> (count - offset_);
  }
  void add_run(bool live, const BigInt& count);
  // Moves to the start of the row `count` further down.
  void end_rows(const BigInt& count);

  // Of the next cell, counted from the first: its column, then its row.
  [[nodiscard]] std::pair<BigInt, BigInt> position() const {
    return {(column_ << kWordLevel) + offset_ - left_, y_ - top_};
  }
  // The rows so far, of which the last counts only if it has been begun.
  [[nodiscard]] BigInt rows() const;

  Tree finish();

  void keep_needed(Marker& marker) const override;

 private:
  // A word's width of the band of kLeafSide rows that is being filled.
  struct Block {
    BigInt column;
    std::array<std::uint64_t, kLeafSide> rows{};
    std::uint16_t toggles = 0;  // The rows in which a run of wholly live words starts or ends.
  };

  // A row of squares. Each id repeats from its start up to the next; the last one is kEmpty.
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

  BigInt half_;  // Positions count from (-half_, -half_ + 1).
  BigInt left_;
  BigInt top_;

  BigInt y_;
  BigInt column_;        // In words.
  unsigned offset_ = 0;  // Within word_.
  std::uint64_t word_ = 0;

  Vector<Block> blocks_;
  HashMap<BigInt, std::size_t> block_at_;
  Charge block_columns_;
  Vector<Strip> strips_;  // From north to south, and so from large squares to small.
  Charge strip_starts_;
  StopCheck stop_check_;
};

}  // namespace hashlife
