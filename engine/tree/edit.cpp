#include "engine/tree/edit.h"

#include <algorithm>

#include "engine/tree/packing.h"
#include "engine/tree/rewrite_cache.h"

namespace hashlife {
namespace {

// Empties one side of a line, which lies `offset` cells into the tree.
class Cropper : RewriteCache<Id> {
 public:
  Cropper(const Tree& tree, bool vertical, BigInt offset, bool keep_near)
      : RewriteCache(tree.store()),
        leaf_level_(tree.leaf_level()),
        offset_(std::move(offset)),
        vertical_(vertical),
        keep_near_(keep_near) {
    while (!offset_.bit(aligned_level_)) ++aligned_level_;
  }

  // For a square that the line runs through, or along the near edge of.
  Id crop(Id id, int level) {
    if (id == kEmpty || level <= aligned_level_) return keep_near_ ? kEmpty : id;
    return of(id, [&] {
      if (level == leaf_level_) return crop_leaf(id);
      return join([&](unsigned quarter) {
        const bool far = (vertical_ ? quarter % 2 : quarter / 2) != 0;
        if (far == offset_.bit(level - 1)) return crop(child(id, quarter), level - 1);
        return far != keep_near_ ? child(id, quarter) : kEmpty;
      });
    });
  }

 private:
  [[gnu::noinline]] Id crop_leaf(Id id) {
    const unsigned near = (1U << (offset_.low_bits(leaf_level_) << (kLeafLevel - leaf_level_))) - 1;
    const unsigned kept = keep_near_ ? near : ~near;
    Leaf leaf = store().leaf(id);
    for (unsigned y = 0; y < kLeafSide; ++y) leaf.rows[y] &= vertical_ ? kept : 0 - (kept >> y & 1);
    return store().intern(leaf);
  }

  int leaf_level_;
  BigInt offset_;
  int aligned_level_ = 0;
  bool vertical_;
  bool keep_near_;
};

Tree cropped_at(const Tree& tree, bool vertical, const BigInt& line, bool keep_near) {
  const BigInt offset = line - (vertical ? tree.x() : tree.y());
  Id root = (offset > 0) == keep_near ? tree.root() : kEmpty;
  if (offset > 0 && (offset >> tree.level()) == 0) {
    root = tree.store().with_stack_for(tree.level(), [&] {
      return Cropper(tree, vertical, offset, keep_near).crop(tree.root(), tree.level());
    });
  }
  return tree.like(root, tree.level(), tree.x(), tree.y());
}

class Combiner : RewriteCache<std::pair<Id, Id>> {
 public:
  Combiner(const Tree& tree, SetOperation operation)
      : RewriteCache(tree.store()), leaf_level_(tree.leaf_level()), operation_(operation) {}

  Id combine(Id one, Id other) {
    if (one == kEmpty || other == kEmpty || one == other) return pick(one, other, one, other);
    return of({one, other}, [&] {
      if ((one & kLeafFlag) != 0) return combine_leaves(one, other);
      return join([&](unsigned i) { return combine(child(one, i), child(other, i)); });
    });
  }

 private:
  // For bits and the masks of the cells that they occupy. Equal ids, or one and 0, behave the same.
  [[nodiscard]] unsigned pick(unsigned one, unsigned other, unsigned in_one,
                              unsigned in_other) const {
    switch (operation_) {
      case SetOperation::kUnion:
        return (one & ~in_other) | other;
      case SetOperation::kIntersection:
        return one & in_other;
      case SetOperation::kDifference:
        return one & ~in_other;
      default:
        return (one & ~in_other) | (other & ~in_one);
    }
  }

  [[gnu::noinline]] Id combine_leaves(Id one, Id other) {
    Leaf leaf = store().leaf(one);
    const Leaf& second = store().leaf(other);
    const Leaf in_one = occupied_cells(leaf, leaf_level_, leaf_level_);
    const Leaf in_other = occupied_cells(second, leaf_level_, leaf_level_);
    for (std::size_t y = 0; y < kLeafSide; ++y) {
      leaf.rows[y] = static_cast<std::uint16_t>(
          pick(leaf.rows[y], second.rows[y], in_one.rows[y], in_other.rows[y]));
    }
    return store().intern(leaf);
  }

  int leaf_level_;
  SetOperation operation_;
};

class Copier : RewriteCache<Id> {
 public:
  Copier(const Store& from, Store& to) : RewriteCache(to), from_(&from) {}

  Id copy(Id id) {
    if (id == kEmpty) return id;
    return of(id, [&] {
      if ((id & kLeafFlag) != 0) return store().intern(from_->leaf(id));
      return join([&](unsigned i) { return copy(from_->quad(id).children()[i]); });
    });
  }

 private:
  const Store* from_;
};

class Turner : RewriteCache<Id> {
 public:
  Turner(const Tree& tree, Turn turn)
      : RewriteCache(tree.store()), leaf_level_(tree.leaf_level()), back_(turn.inverse()) {}

  Id turn(Id id) {
    if (id == kEmpty) return id;
    return of(id, [&] {
      if ((id & kLeafFlag) != 0) return turn_leaf(id);
      return join([&](unsigned quarter) { return turn(child(id, source_of(quarter, 2))); });
    });
  }

 private:
  // Places count row by row within a square of this side.
  [[nodiscard]] unsigned source_of(unsigned place, int side) const {
    const auto [x, y] = back_(static_cast<int>(place) % side, static_cast<int>(place) / side);
    return (back_.mirror_y ? y + side - 1 : y) * side + (back_.mirror_x ? x + side - 1 : x);
  }

  [[gnu::noinline]] Id turn_leaf(Id id) {
    const int side = 1 << leaf_level_;
    LeafCells before{};
    LeafCells after{};
    unpack(store().leaf(id), leaf_level_, {before.data(), side});
    for (int place = 0; place < side * side; ++place) after[place] = before[source_of(place, side)];
    return store().intern(pack({after.data(), side}, leaf_level_));
  }

  int leaf_level_;
  Turn back_;
};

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
  const Id root = room.store().with_stack_for(
      room.level(), [&] { return Combiner(room, operation).combine(room.root(), second.root()); });
  return unpadded(room.like(root, room.level(), room.x(), room.y()));
}

Tree copied(const Tree& tree, Store& store) {
  store.admit_level(tree.level());
  const Id root = store.with_stack_for(
      tree.level(), [&] { return Copier(tree.store(), store).copy(tree.root()); });
  return {store, root, tree.level(), tree.x(), tree.y(), tree.leaf_level()};
}

Tree turned(const Tree& tree, Turn turn) {
  if (turn == Turn()) return tree;
  const Rect square = turn(tree.square());
  const Id root = tree.store().with_stack_for(tree.level(),
                                              [&] { return Turner(tree, turn).turn(tree.root()); });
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
