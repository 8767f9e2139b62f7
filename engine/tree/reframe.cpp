#include "engine/tree/rewrite.h"
#include "engine/tree/tree.h"

namespace hashlife {
Tree reframed(const Tree& tree, const BigInt& x, const BigInt& y, int level) {
  Store& store = tree.store();
  store.admit_level(level);
  Tree source = tree;
  const auto starts_within = [&] {
    return ((x - source.x()) >> source.level()) == 0 && ((y - source.y()) >> source.level()) == 0;
  };
  while (source.level() < level || !starts_within()) source = padded(source);

  // A key is a 2x2 group of squares. It stands for the square of their size whose corner lies in
  // the north-western one, at (dx, dy) modulo its side.
  const BigInt dx = x - source.x();
  const BigInt dy = y - source.y();
  // At this level and below that is the north-western square itself.
  int aligned_level = 0;
  while (aligned_level < level && !dx.bit(aligned_level) && !dy.bit(aligned_level)) ++aligned_level;
  const auto known = [&](const Quad& four, int at) {
    return four.empty() || at <= aligned_level ? std::optional(four.nw) : std::nullopt;
  };
  const auto quarter = [&](const Quad& four, int at, unsigned i) {
    return store.windows(
        four)[(dx.bit(at - 1) ? 1 : 0) + (dy.bit(at - 1) ? 3 : 0) + kGroupOfNine[i]];
  };
  const auto cut_leaf = [&](const Quad& four) {
    const int bits_in_cell_log2 = kLeafLevel - tree.leaf_level();
    const std::size_t left = dx.low_bits(tree.leaf_level()) << bits_in_cell_log2;
    Leaf leaf{};
    for (std::size_t from = dy.low_bits(tree.leaf_level()) << bits_in_cell_log2;
         auto& row : leaf.rows) {
      const std::uint32_t west =
          store.leaf(from < kLeafSide ? four.nw : four.sw).rows[from % kLeafSide];
      const std::uint32_t east =
          store.leaf(from < kLeafSide ? four.ne : four.se).rows[from % kLeafSide];
      row = static_cast<std::uint16_t>((west | east << kLeafSide) >> left);
      ++from;
    }
    return store.intern(leaf);
  };
  Quad four{source.root(), kEmpty, kEmpty, kEmpty};
  for (int at = source.level(); at > level; --at) four = quarter(four, at, 0);
  return tree.like(rewritten(store, four, level, tree.leaf_level(), known, quarter, cut_leaf),
                   level, x, y);
}

}  // namespace hashlife
