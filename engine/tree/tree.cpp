#include "engine/tree/tree.h"

#include <algorithm>
#include <array>

namespace hashlife {

Tree::Tree(Store& store, Id root, int level, BigInt x, BigInt y, int leaf_level)
    : RootSet(store),
      root_(root),
      level_(level),
      leaf_level_(leaf_level),
      x_(std::move(x)),
      y_(std::move(y)) {
  assert(level >= kMinLevel && store.quad(root).empty() == (root == kEmpty));
  store.admit_level(level);
}

Tree padded(const Tree& tree) {
  Store& store = tree.store();
  const Quad old = store.quad(tree.root());
  const std::array<Quad, 4> corners = {
      Quad{kEmpty, kEmpty, kEmpty, old.nw}, Quad{kEmpty, kEmpty, old.ne, kEmpty},
      Quad{kEmpty, old.sw, kEmpty, kEmpty}, Quad{old.se, kEmpty, kEmpty, kEmpty}};
  std::array<Id, 4> quarters{};
  store.intern<Quad>(corners, quarters.data());
  const BigInt margin = BigInt::power_of_two(tree.level() - 1);
  return tree.like(store.intern(std::bit_cast<Quad>(quarters)), tree.level() + 1, tree.x() - margin,
                   tree.y() - margin);
}

namespace {

int occupied(const Quad& quad) {
  return 4 - static_cast<int>(std::ranges::count(quad.children(), kEmpty));
}

// Descends while one of these of the nine windows holds all the cells.
Tree narrowed(const Tree& tree, std::span<const std::size_t> choices) {
  Store& store = tree.store();
  if (tree.empty()) return tree.like(kEmpty, Tree::kMinLevel, 0, 0);
  Quad square = store.quad(tree.root());
  int level = tree.level();
  BigInt x = tree.x();
  BigInt y = tree.y();
  for (; level > Tree::kMinLevel; --level) {
    const auto windows = store.windows(square);
    const int all =
        occupied(windows[0]) + occupied(windows[2]) + occupied(windows[6]) + occupied(windows[8]);
    const auto whole =
        std::ranges::find_if(choices, [&](std::size_t i) { return occupied(windows[i]) == all; });
    if (whole == choices.end()) break;
    square = windows[*whole];
    x += BigInt(static_cast<int>(*whole % 3)) << (level - 2);
    y += BigInt(static_cast<int>(*whole / 3)) << (level - 2);
  }
  return tree.like(store.intern(square), level, std::move(x), std::move(y));
}

using LeafVisitor = absl::FunctionRef<bool(Id, std::int64_t, std::int64_t)>;

bool each_leaf_from(const Store& store, const Quad square, int level, int leaf_level,
                    std::int64_t x, std::int64_t y, LeafVisitor visit) {
  const std::int64_t half = std::int64_t{1} << --level;
  const auto within = [&](Id id, std::int64_t left, std::int64_t top) {
    if (id == kEmpty) return true;
    return level == leaf_level
               ? visit(id, left, top)
               : each_leaf_from(store, store.quad(id), level, leaf_level, left, top, visit);
  };
  return within(square.nw, x, y) && within(square.ne, x + half, y) &&
         within(square.sw, x, y + half) && within(square.se, x + half, y + half);
}

constexpr std::array<std::size_t, 9> kMiddleFirst = {4, 0, 1, 2, 3, 5, 6, 7, 8};

}  // namespace

bool each_leaf(const Store& store, const Quad& square, int level, int leaf_level,
               LeafVisitor visit) {
  assert(level < 63);
  return each_leaf_from(store, square, level, leaf_level, 0, 0, visit);
}

bool each_leaf(const Tree& tree, LeafVisitor visit) {
  return each_leaf(tree.store(), tree.store().quad(tree.root()), tree.level(), tree.leaf_level(),
                   visit);
}

Tree trimmed(const Tree& tree) { return narrowed(tree, kMiddleFirst); }

Tree unpadded(const Tree& tree) { return narrowed(tree, std::span(kMiddleFirst).first(1)); }

}  // namespace hashlife
