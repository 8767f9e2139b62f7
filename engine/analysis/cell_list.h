#pragma once

#include <compare>
#include <cstdint>
#include <span>

#include "engine/step/dense/tile_field.h"
#include "engine/tree/edit.h"
#include "engine/tree/state_builder.h"

// Patterns as plain lists, for taking them apart.
namespace hashlife {

struct ListedCell {
  std::int64_t y;
  std::int64_t x;
  int state;

  friend auto operator<=>(const ListedCell&, const ListedCell&) = default;
};

// In reading order.
using CellList = Vector<ListedCell>;

// A listed cell, and its share of a cluster, take some hundred bytes.
inline std::int64_t most_listed_cells(const Budget& budget) {
  return static_cast<std::int64_t>(budget.limit() / 256);
}

// Whether it is near enough to the origin for its cells to be listed, with room for them to spread.
inline bool in_listing_range(const Rect& rect) {
  const Rect near = Rect().widened(BigInt::power_of_two(60));
  return hull(near, rect) == near;
}

// Its cells must lie within 2^62 of the origin.
CellList cells_of(const Tree& tree);

CellList cells_of(TileField& field, Budget& budget);
// Replaces the cells of the field. They must have two states.
void load(TileField& field, const CellList& cells);

CellList moved(CellList cells, std::int64_t dx, std::int64_t dy);
CellList united(const CellList& one, const CellList& other);
// The move that takes the first cells to the second, if there is one. They must not be empty.
std::optional<Displacement> displacement(const CellList& from, const CellList& to);

Rect box_of(std::span<const ListedCell> cells);

// The sets of cells that are joined by steps of at most `reach` along each axis, of which the
// hexagonal lattice has three.
Vector<CellList> clusters_of(const CellList& cells, int reach, const Control& control,
                             bool hexagonal = false);

}  // namespace hashlife
