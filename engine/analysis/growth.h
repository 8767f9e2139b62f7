#pragma once

#include <optional>

#include "engine/analysis/analysis.h"
#include "engine/analysis/simulator.h"

// Regular growth. A rule is guessed from a few periods, and counts only once it has predicted a
// series of ever later generations exactly. Times are in ticks from `tree`.
namespace hashlife {

struct GrowthTest {
  Tree tree;
  std::int64_t longest_period;
  // Predictions go on at least this far.
  BigInt horizon;
  // Set by a test that fails: the last tick at which a prediction came true.
  BigInt held_until;
};

// Cells in `window` that repeat and give off only spaceships.
std::optional<Analysis> as_gun(Simulator& sim, GrowthTest& test, const Rect& window);

// A population that is linear or quadratic from period to period, in a box that grows evenly,
// of cells that all move evenly.
std::optional<Analysis> as_growth(Simulator& sim, GrowthTest& test);

}  // namespace hashlife
