#pragma once

#include <optional>

#include "engine/analysis/recurrence.h"
#include "engine/analysis/simulator.h"

// Regular growth. A rule is guessed from a few periods, and counts only once it has predicted a
// series of ever later generations exactly. Times are in ticks from `tree`.
namespace hashlife {

struct GrowthTest {
  Tree tree;
  // For how long the pattern has run. The test looks a few times as far.
  std::int64_t age;
  // A part of the plane in which a gun may lie.
  Rect window;
  // Predictions go on at least this far.
  BigInt horizon;
  // Set by a test that fails: the last tick at which a prediction came true.
  BigInt held_until;
};

// A population that is linear or quadratic from period to period, in a box that grows evenly, of
// cells that all move evenly.
struct GrowthLaw {
  // Whether the pattern follows it all the way from `tree` to `known`, which is so many ticks later
  // and does.
  [[nodiscard]] bool holds_from(Simulator& sim, Tree tree, const Tree& known,
                                std::int64_t ticks) const;

  std::int64_t period;  // Of the population and the box.
  int degree;
  BigInt tested_until;
  // The period after which each part has only moved, and what the sums of Simulator::terms() do
  // from one of those to the next.
  std::int64_t cycle;
  Recurrence cells;
  BigInt far;
};

std::optional<GrowthLaw> law_of_growth(Simulator& sim, GrowthTest& test);

}  // namespace hashlife
