#include <array>

#include "engine/tree/rewrite_cache.h"
#include "engine/tree/tree.h"

namespace hashlife {
namespace {

// Cuts squares out of a tree along a grid that is offset by (dx, dy) from the tree's own.
class Cutter : RewriteCache<Quad> {
 public:
  // `level` is that of the largest square to be cut.
  Cutter(Store& store, BigInt dx, BigInt dy, int level, int leaf_level)
      : RewriteCache(store), leaf_level_(leaf_level), dx_(std::move(dx)), dy_(std::move(dy)) {
    while (aligned_level_ < level && !dx_.bit(aligned_level_) && !dy_.bit(aligned_level_)) {
      ++aligned_level_;
    }
  }

  // `four` is a 2x2 group of squares of this level. Returns the square of the same level whose
  // corner lies within the north-western one, at (dx, dy) modulo its side.
  Id cut(const Quad& four, int level) {
    if (four.empty() || level <= aligned_level_) return four.nw;
    return of(four, [&] {
      if (level == leaf_level_) return store().intern(cut_leaf(four));
      return join([&](unsigned i) { return cut(window(four, level, kGroupOfNine[i]), level - 1); });
    });
  }

  // The 2x2 group of squares, one level down, from which one quarter of cut(four, level) is cut.
  // `quarter` is that quarter's entry in kGroupOfNine.
  [[nodiscard]] Quad window(const Quad& four, int level, int quarter = 0) const {
    const int first = (dx_.bit(level - 1) ? 1 : 0) + (dy_.bit(level - 1) ? 3 : 0);
    return store().windows(four)[first + quarter];
  }

 private:
  // The part of an offset that falls within a leaf, converted from cells to the leaf's bits.
  [[nodiscard]] std::size_t in_bits(const BigInt& cells) const {
    return cells.low_bits(leaf_level_) << (kLeafLevel - leaf_level_);
  }

  [[nodiscard]] Leaf cut_leaf(const Quad& four) const {
    Leaf leaf{};
    for (std::size_t y = 0; y < kLeafSide; ++y) {
      const std::size_t from = y + in_bits(dy_);
      const bool north = from < kLeafSide;
      const std::uint32_t west = store().leaf(north ? four.nw : four.sw).rows[from % kLeafSide];
      const std::uint32_t east = store().leaf(north ? four.ne : four.se).rows[from % kLeafSide];
      leaf.rows[y] = static_cast<std::uint16_t>((west | east << kLeafSide) >> in_bits(dx_));
    }
    return leaf;
  }

  int leaf_level_;
  BigInt dx_;
  BigInt dy_;
  // At this level and below the two grids coincide, so a square needs no cutting.
  int aligned_level_ = 0;
};

}  // namespace

Tree reframed(const Tree& tree, const BigInt& x, const BigInt& y, int level) {
  Store& store = tree.store();
  store.admit_level(level);
  Tree source = tree;
  const auto starts_within = [&] {
    return ((x - source.x()) >> source.level()) == 0 && ((y - source.y()) >> source.level()) == 0;
  };
  while (source.level() < level || !starts_within()) source = padded(source);

  Cutter cutter(store, x - source.x(), y - source.y(), level, tree.leaf_level());
  Quad four{source.root(), kEmpty, kEmpty, kEmpty};
  for (int at = source.level(); at > level; --at) four = cutter.window(four, at);
  return tree.like(store.with_stack_for(level, [&] { return cutter.cut(four, level); }), level, x,
                   y);
}

}  // namespace hashlife
