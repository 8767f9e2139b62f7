#pragma once

#include "engine/tree/tree.h"

namespace hashlife {

// Builds a two-state tree from cells in any order, with repeats. They are sorted a part at a time,
// so memory follows the tree and not the list.
class ScatterBuilder {
 public:
  explicit ScatterBuilder(Store& store)
      : tree_(store), cells_(store.budget()), bytes_(store.budget()) {}

  void add(const BigInt& x, const BigInt& y);
  Tree finish();

 private:
  struct LiveCell {
    BigInt y;
    BigInt x;
    static constexpr int state = 1;  // NOLINT(readability-identifier-naming)
    friend auto operator<=>(const LiveCell&, const LiveCell&) = default;
  };

  Tree tree_;
  Vector<LiveCell> cells_;
  Charge bytes_;
};

}  // namespace hashlife
