#include "engine/tree/edit.h"

#include "engine/tree/packing.h"
#include "engine/tree/rewrite.h"

namespace hashlife {
namespace {

// Empties one side of a vertical or a horizontal line. The near side is the west or the north.
Tree cropped_at(const Tree& tree, bool vertical, const BigInt& line, bool keep_near) {
  const BigInt offset = line - (vertical ? tree.x() : tree.y());
  if (offset <= 0 || (offset >> tree.level()) != 0)
    return (offset > 0) == keep_near ? tree : tree.like(kEmpty, tree.level(), tree.x(), tree.y());
  Store& store = tree.store();
  // Up to this level, the line runs along the near edge of each square that it meets.
  int aligned_level = 0;
  while (!offset.bit(aligned_level)) ++aligned_level;
  // A square, and whether the line meets it.
  using Key = std::pair<Id, bool>;
  const auto known = [&](Key key, int level) -> std::optional<Id> {
    if (!key.second || key.first == kEmpty) return key.first;
    return level <= aligned_level ? std::optional(keep_near ? kEmpty : key.first) : std::nullopt;
  };
  const auto quarter = [&](Key key, int level, unsigned i) {
    const bool far = (vertical ? i % 2 : i / 2) != 0;
    const bool met = far == offset.bit(level - 1);
    return Key(met || far != keep_near ? store.child(key.first, i) : kEmpty, met);
  };
  const auto crop_leaf = [&](Key key) {
    const unsigned near =
        (1U << (offset.low_bits(tree.leaf_level()) << (kLeafLevel - tree.leaf_level()))) - 1;
    const unsigned kept = keep_near ? near : ~near;
    Leaf leaf = store.leaf(key.first);
    for (unsigned y = 0; y < kLeafSide; ++y) leaf.rows[y] &= vertical ? kept : 0 - (kept >> y & 1);
    return store.intern(leaf);
  };
  const Id root = rewritten(store, Key(tree.root(), true), tree.level(), tree.leaf_level(), known,
                            quarter, crop_leaf);
  return tree.like(root, tree.level(), tree.x(), tree.y());
}

// Combines two rows of bits, given the masks of the cells that each occupies. It also serves for
// two ids that are equal, or of which one is 0, each as its own mask.
unsigned combine_bits(SetOperation operation, unsigned one, unsigned other, unsigned in_one,
                      unsigned in_other) {
  if (operation == SetOperation::kUnion) return (one & ~in_other) | other;
  if (operation == SetOperation::kIntersection) return one & in_other;
  return (one & ~in_other) | (operation == SetOperation::kDifference ? 0 : other & ~in_one);
}

}  // namespace

Tree cropped(const Tree& tree, const Rect& rect) {
  Tree part = cropped_at(tree, true, rect.x, false);
  part = cropped_at(part, true, rect.x + rect.width, true);
  part = cropped_at(part, false, rect.y, false);
  return cropped_at(part, false, rect.y + rect.height, true);
}

Tree padded_around(Tree tree, const Rect& rect) {
  while (overlap(tree.square(), rect) != rect) tree = padded(tree);
  return tree;
}

Tree combined(const Tree& tree, const Tree& other, SetOperation operation) {
  if (operation == SetOperation::kUnion && (tree.empty() || other.empty()))
    return other.empty() ? tree : other;
  assert(tree.empty() || other.empty() || tree.leaf_level() == other.leaf_level());
  const Tree part = trimmed(other);
  const Tree room = part.empty() ? tree : padded_around(tree, part.square());
  const Tree second = reframed(part, room.x(), room.y(), room.level());
  Store& store = tree.store();
  using Key = std::pair<Id, Id>;
  const auto known = [&](Key key, int /*level*/) -> std::optional<Id> {
    const auto [a, b] = key;
    return a == kEmpty || b == kEmpty || a == b ? std::optional(combine_bits(operation, a, b, a, b))
                                                : std::nullopt;
  };
  const auto quarter = [&](Key key, int /*level*/, unsigned i) {
    return Key(store.child(key.first, i), store.child(key.second, i));
  };
  const auto combine_leaves = [&, level = room.leaf_level()](Key key) {
    Leaf a = store.leaf(key.first);
    const Leaf& b = store.leaf(key.second);
    const Leaf in_a = occupied_cells(a, level, level);
    const Leaf in_b = occupied_cells(b, level, level);
    for (std::size_t y = 0; y < kLeafSide; ++y)
      a.rows[y] = combine_bits(operation, a.rows[y], b.rows[y], in_a.rows[y], in_b.rows[y]);
    return store.intern(a);
  };
  const Id root = rewritten(store, Key(room.root(), second.root()), room.level(), room.leaf_level(),
                            known, quarter, combine_leaves);
  return unpadded(room.like(root, room.level(), room.x(), room.y()));
}

Tree copied(const Tree& tree, Store& store) {
  store.admit_level(tree.level());
  const Store& from = tree.store();
  const auto quarter = [&](Id id, int /*level*/, unsigned i) { return from.child(id, i); };
  const Id root = rewritten(store, tree.root(), tree.level(), tree.leaf_level(), kOnlyEmpty,
                            quarter, [&](Id id) { return store.intern(from.leaf(id)); });
  return {store, root, tree.level(), tree.x(), tree.y(), tree.leaf_level()};
}

Tree turned(const Tree& tree, Turn turn) {
  if (turn == Turn()) return tree;
  const Rect square = turn(tree.square());
  Store& store = tree.store();
  // Where a place comes from. Places count row by row within a square of this side.
  const auto source_of = [back = turn.inverse()](int place, int side) {
    const auto [x, y] = back(place % side, place / side);
    return (back.mirror_y ? y + side - 1 : y) * side + (back.mirror_x ? x + side - 1 : x);
  };
  const auto quarter = [&](Id id, int /*level*/, int i) {
    return store.child(id, source_of(i, 2));
  };
  const auto turn_leaf = [&, side = 1 << tree.leaf_level()](Id id) {
    LeafCells before{};
    LeafCells after{};
    unpack(store.leaf(id), tree.leaf_level(), {before.data(), side});
    for (int place = 0; place < side * side; ++place) after[place] = before[source_of(place, side)];
    return store.intern(pack({after.data(), side}, tree.leaf_level()));
  };
  const Id root = rewritten(store, tree.root(), tree.level(), tree.leaf_level(), kOnlyEmpty,
                            quarter, turn_leaf);
  return tree.like(root, tree.level(), square.x, square.y);
}

std::optional<Displacement> displacement(const Tree& before, const Tree& after) {
  const auto from = bounding_box(before);
  const auto to = bounding_box(after);
  if (!from || !to || from->width != to->width || from->height != to->height) return std::nullopt;
  const Displacement move{to->x - from->x, to->y - from->y};
  // Equal cells in equal frames are one square.
  if (reframed(after, before.x() + move.dx, before.y() + move.dy, before.level()).root() !=
      before.root()) {
    return std::nullopt;
  }
  return move;
}

}  // namespace hashlife
