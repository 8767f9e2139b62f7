#include "engine/tree/scatter_builder.h"

#include <algorithm>

#include "engine/tree/edit.h"
#include "engine/tree/state_builder.h"

namespace hashlife {

void ScatterBuilder::add(const BigInt& x, const BigInt& y) {
  constexpr std::size_t kMostBytes = std::size_t{16} << 20;
  bytes_.add(x.heap_bytes() + y.heap_bytes());
  cells_.push_back({y, x});
  if (cells_.size() * sizeof cells_.front() + bytes_.bytes() >=
      std::min(kMostBytes, tree_.store().budget().limit() / 32)) {
    finish();
  }
}

Tree ScatterBuilder::finish() {
  if (cells_.empty()) return tree_;
  if (!std::ranges::is_sorted(cells_)) std::ranges::sort(cells_);
  const auto repeats = std::ranges::unique(cells_);
  cells_.erase(repeats.begin(), repeats.end());
  const Tree added = tree_of(tree_.store(), cells_, kLeafLevel);
  cells_.clear();
  bytes_.set(0);
  return tree_ = trimmed(united(tree_, added));
}

}  // namespace hashlife
