#include "engine/tree/row_scanner.h"

#include <algorithm>

namespace hashlife {
namespace {

class RowScanner {
 public:
  RowScanner(const Tree& tree, BandVisitor visit)
      : store_(&tree.store()),
        visit_(visit),
        squares_(store_->budget()),
        blocks_(store_->budget()),
        positions_(store_->budget()),
        position_bytes_(BigInt::power_of_two(tree.level()).heap_bytes()),
        heartbeat_(store_->control()) {
    squares_.push_back({0, tree.root()});
  }

  // Scans the row of squares from `first` to the end of the stack.
  void scan(std::size_t first, int level, const BigInt& y) {
    const std::size_t end = squares_.size();
    if (first == end) return;
    if (level == kLeafLevel) {
      visit_band(first, y);
      return;
    }
    const BigInt half = BigInt::power_of_two(level - 1);
    for (const bool south : {false, true}) {
      push_halves(first, half, south);
      scan(end, level - 1, south ? y + half : y);
      squares_.resize(end);
    }
  }

 private:
  struct Square {
    BigInt x;
    Id id = kEmpty;
  };

  // Not inlined, like visit_band(), to keep the recursion's frames small.
  [[gnu::noinline]] void push_halves(std::size_t first, const BigInt& half, bool south) {
    const std::size_t end = squares_.size();
    // Each square has at most two halves, each half one block, and each level two more numbers.
    positions_.set(std::max(positions_.bytes(), (3 * end + 4 * (end - first)) * position_bytes_));
    for (std::size_t i = first; i < end; ++i) {
      heartbeat_.beat();
      const Quad quad = store_->quad(squares_[i].id);
      const Id west = south ? quad.sw : quad.nw;
      const Id east = south ? quad.se : quad.ne;
      if (west != kEmpty) squares_.push_back({squares_[i].x, west});
      if (east != kEmpty) squares_.push_back({squares_[i].x + half, east});
    }
  }

  [[gnu::noinline]] void visit_band(std::size_t first, const BigInt& y) {
    constexpr int kBlockLevel = 6;
    blocks_.clear();
    for (const Square& square : std::span(squares_).subspan(first)) {
      if (blocks_.empty() || square.x - blocks_.back().x >= 1 << kBlockLevel) {
        blocks_.push_back({square.x});
      }
      BandBlock& block = blocks_.back();
      const std::uint64_t shift = (square.x - block.x).low_bits(kBlockLevel);
      const Leaf& leaf = store_->leaf(square.id);
      for (std::size_t row = 0; row < kLeafSide; ++row) {
        block.rows[row] |= std::uint64_t{leaf.rows[row]} << shift;
      }
    }
    visit_(y, blocks_);
  }

  Store* store_;
  BandVisitor visit_;
  Vector<Square> squares_;  // A stack of rows of squares, one for each level on the way down.
  Vector<BandBlock> blocks_;
  Charge positions_;
  std::size_t position_bytes_;
  Heartbeat heartbeat_;
};

}  // namespace

void scan_rows(const Tree& tree, BandVisitor visit) {
  if (!tree.empty()) RowScanner(tree, visit).scan(0, tree.level(), 0);
}

}  // namespace hashlife
