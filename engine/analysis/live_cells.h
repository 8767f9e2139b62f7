#pragma once

#include <optional>

#include "engine/analysis/analysis.h"
#include "engine/analysis/simulator.h"

// Under History and Super most states only annotate a two-state pattern, and their trails would
// make every gun and spaceship look like growth. So analysis keeps just the live cells, and the
// walls of state 6, which kill them.
namespace hashlife {

// Nothing unless the rule is of those two families.
std::optional<Rule> rule_of_live_cells(const Rule& rule);
// The cells of odd states, as a tree of two states.
Tree live_cells(const Tree& cells);

// Whether the live cells go through so many generations alone as they do among their walls.
bool same_without_walls(Simulator& simulator, Simulator& plain, Tree cells,
                        std::int64_t generations);

// As classify(), for a rule of those two families.
Analysis classify_live_cells(Simulator& simulator, const Tree& tree, const BigInt& generation,
                             const std::optional<BigInt>& limit);

}  // namespace hashlife
