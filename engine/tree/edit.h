#pragma once

#include "engine/core/set_operation.h"
#include "engine/core/turn.h"
#include "engine/tree/tree.h"

// The time for each of these follows the number of distinct squares, never that of cells.
namespace hashlife {

// The cells within `rect`, in the same frame. Visits only the squares along its edges.
Tree cropped(const Tree& tree, const Rect& rect);

// The result's squares are aligned as the first tree's are. Both trees must have the same leaf
// level.
Tree combined(const Tree& tree, const Tree& other, SetOperation operation);
inline Tree united(const Tree& tree, const Tree& other) {
  return combined(tree, other, SetOperation::kUnion);
}

// The same cells in another store.
Tree copied(const Tree& tree, Store& store);

Tree turned(const Tree& tree, Turn turn);

// The least padding of a tree that holds `rect`.
Tree padded_around(Tree tree, const Rect& rect);

struct Displacement {
  BigInt dx;
  BigInt dy;
  friend bool operator==(const Displacement&, const Displacement&) = default;
};

// How far `before` must move to be `after`, if it can. It compares the cells themselves, not
// digests.
std::optional<Displacement> displacement(const Tree& before, const Tree& after);
// Whether the two have equal cells in the same place.
inline bool same_cells(const Tree& a, const Tree& b) {
  return a.empty() ? b.empty() : displacement(a, b) == Displacement();
}

}  // namespace hashlife
