#include <algorithm>
#include <bit>

#include "engine/tree/tree.h"

namespace hashlife {
namespace {

struct Side {
  bool vertical;  // West or east.
  bool far;       // East or south.
};

// A mask of the leaf's columns of bits (for a vertical side) or rows of bits that are not empty.
std::uint16_t occupied_lines(const Leaf& leaf, Side side) {
  unsigned lines = 0;
  for (std::size_t y = 0; y < kLeafSide; ++y) {
    lines |= side.vertical ? leaf.rows[y] : (leaf.rows[y] != 0 ? 1U : 0U) << y;
  }
  return static_cast<std::uint16_t>(lines);
}

// The number of empty columns or rows on one side of the tree's square. At each level, `strip`
// holds the distinct squares of the occupied column or row that is nearest to that side. Their
// outer halves make the next strip, or their inner halves if the outer ones are all empty.
BigInt margin(const Tree& tree, Side side) {
  const Store& store = tree.store();
  Vector<Id> strip(1, tree.root(), store.budget());
  Vector<Id> outer(store.budget());
  Vector<Id> inner(store.budget());
  BigInt margin;
  for (int level = tree.level(); level > tree.leaf_level(); --level) {
    outer.clear();
    inner.clear();
    for (const Id id : strip) {
      const auto children = store.quad(id).children();
      for (unsigned i = 0; i < children.size(); ++i) {
        const bool far = (side.vertical ? i % 2 : i / 2) != 0;
        if (children[i] != kEmpty) (far == side.far ? outer : inner).push_back(children[i]);
      }
    }
    if (outer.empty()) margin += BigInt::power_of_two(level - 1);
    strip.swap(outer.empty() ? inner : outer);
    std::ranges::sort(strip);
    strip.erase(std::unique(strip.begin(), strip.end()), strip.end());
  }
  std::uint16_t lines = 0;
  for (const Id id : strip) lines |= occupied_lines(store.leaf(id), side);
  const int bits = side.far ? std::countl_zero(lines) : std::countr_zero(lines);
  // A cell of many states is several bits wide, so convert from bits to cells.
  return margin + (bits >> (kLeafLevel - tree.leaf_level()));
}

}  // namespace

std::optional<Rect> bounding_box(const Tree& tree) {
  if (tree.empty()) return std::nullopt;
  const BigInt side = BigInt::power_of_two(tree.level());
  const BigInt west = margin(tree, {.vertical = true, .far = false});
  const BigInt east = margin(tree, {.vertical = true, .far = true});
  const BigInt north = margin(tree, {.vertical = false, .far = false});
  const BigInt south = margin(tree, {.vertical = false, .far = true});
  return Rect{tree.x() + west, tree.y() + north, side - west - east, side - north - south};
}

}  // namespace hashlife
