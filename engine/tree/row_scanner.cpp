#include "engine/tree/row_scanner.h"

#include <algorithm>

#include "engine/tree/packing.h"

namespace hashlife {
namespace {

class RowScanner {
 public:
  RowScanner(const Tree& tree, BandVisitor visit)
      : store_(&tree.store()),
        leaf_level_(tree.leaf_level()),
        visit_(visit),
        squares_(store_->budget()),
        positions_(store_->budget()),
        position_bytes_(BigInt::power_of_two(tree.level()).heap_bytes()),
        stop_check_(store_->control()) {
    squares_.push_back({0, tree.root()});
  }

  // Scans the row of squares from `first` to the end of the stack.
  void scan(std::size_t first, int level, const BigInt& y) {
    const std::size_t end = squares_.size();
    if (first == end) return;
    if (level == leaf_level_) return visit_(y, std::span(squares_).subspan(first));
    const BigInt half = BigInt::power_of_two(level - 1);
    for (const bool south : {false, true}) {
      push_halves(first, half, south);
      scan(end, level - 1, south ? y + half : y);
      squares_.resize(end);
    }
  }

 private:
  // Not inlined, to keep the recursion's frames small.
  [[gnu::noinline]] void push_halves(std::size_t first, const BigInt& half, bool south) {
    const std::size_t end = squares_.size();
    // Charge for the most positions that may be held, since in a deep tree each is a long number.
    // Besides those on the stack, each square of this row adds up to two halves, the visitor may
    // copy each half, and each level of the recursion holds two more numbers.
    positions_.set(std::max(positions_.bytes(), (3 * end + 4 * (end - first)) * position_bytes_));
    for (std::size_t i = first; i < end; ++i) {
      stop_check_.poll();
      const Quad quad = store_->quad(squares_[i].id);
      const Id west = south ? quad.sw : quad.nw;
      const Id east = south ? quad.se : quad.ne;
      if (west != kEmpty) squares_.push_back({squares_[i].x, west});
      if (east != kEmpty) squares_.push_back({squares_[i].x + half, east});
    }
  }

  Store* store_;
  int leaf_level_;
  BandVisitor visit_;
  Vector<BandLeaf> squares_;  // A stack of rows of squares, one for each level on the way down.
  Charge positions_;
  std::size_t position_bytes_;
  StopCheck stop_check_;
};

}  // namespace

void scan_bands(const Tree& tree, BandVisitor visit) {
  if (tree.empty()) return;
  tree.store().with_stack_for(tree.level(),
                              [&] { RowScanner(tree, visit).scan(0, tree.level(), 0); });
}

void scan_runs(const Tree& tree, absl::FunctionRef<void(const Run&)> visit) {
  const std::ptrdiff_t side = std::ptrdiff_t{1} << tree.leaf_level();
  Vector<std::uint8_t> cells(tree.store().budget());
  Run run;
  scan_bands(tree, [&](const BigInt& top, std::span<const BandLeaf> leaves) {
    cells.resize(leaves.size() * side * side);
    const Bytes band{cells.data(), std::ssize(leaves) * side};
    for (std::ptrdiff_t i = 0; const BandLeaf& leaf : leaves) {
      unpack(tree.store().leaf(leaf.id), tree.leaf_level(), band.at(side * i++, 0));
    }
    for (std::ptrdiff_t at = 0; at < std::ssize(cells); ++at) {
      const int state = cells[at];
      if (state == 0) continue;
      BigInt x = leaves[at % band.stride / side].x + at % side;
      BigInt y = top + at / band.stride;
      if (state != run.state || y != run.y || x != run.x + run.length) {
        if (run.length != 0) visit(run);
        run = {std::move(x), std::move(y), 0, state};
      }
      ++run.length;
    }
  });
  if (run.length != 0) visit(run);
}

}  // namespace hashlife
