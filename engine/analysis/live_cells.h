#pragma once

#include <optional>

#include "engine/analysis/analysis.h"
#include "engine/analysis/simulator.h"

// Under History and Super most states only annotate a two-state pattern, and their trails would
// make every gun and spaceship look like growth. So analysis keeps just the live cells, and the
// walls of state 6, which kill them.
namespace hashlife {

// The two-state rule that the live cells follow, or nothing unless `rule` is History or Super.
std::optional<Rule> rule_of_live_cells(const Rule& rule);
// The live cells, which are those in odd states, as a tree of two states.
Tree live_cells(const Tree& cells);

// Whether the walls make no difference to the live cells for that many generations. `simulator`
// runs the rule with walls, and `plain` the two-state rule. False if there are too many generations
// to compare.
bool same_without_walls(Simulator& sim, Simulator& plain, Tree cells, std::int64_t generations);

// As classify(), for a History or Super rule.
Analysis classify_live_cells(Simulator& sim, const Tree& tree, const BigInt& generation,
                             const Inquiry& inquiry);

}  // namespace hashlife
