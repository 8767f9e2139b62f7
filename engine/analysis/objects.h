#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/analysis/analysis.h"
#include "engine/analysis/ash.h"

// Names for periodic patterns of two states.
namespace hashlife {

struct Apgcode {
  std::string text;
  std::int64_t phase;  // The ticks since the cells last had that shape.
};

// Returns the shortest apgcode over all phases and orientations, and of those the first in ASCII
// order. `motion` must have the least period. Returns nothing for a large pattern, a long period, a
// bounded grid, or cells that cannot be described in two states.
std::optional<Apgcode> canonical_apgcode(Simulator& sim, const Tree& cells, const Motion& motion);

// The objects that a shape splits into, with their places counted from its first cell.
const std::vector<Object>& objects_of(Simulator& sim, const Shape& shape);

// Counts the objects in the groups by apgcode. Objects that merely lie close, such as two blocks
// side by side, count separately. The census is empty under a rule of more than two states, except
// for History and Super.
std::vector<Analysis::Count> census_of(Simulator& sim, std::span<const PlacedShape> groups);

// The object's everyday name in Life, such as "block", or "" if it is not a common object.
std::string common_name(const std::string& apgcode);

}  // namespace hashlife
