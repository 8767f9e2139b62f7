#pragma once

#include <functional>
#include <limits>
#include <optional>

#include "engine/kernels/kernel.h"
#include "engine/step/way/axis.h"
#include "engine/step/way/work.h"
#include "engine/tree/tree.h"

namespace hashlife {

enum class Way : std::uint8_t {
  kHashing,    // Plain Hashlife.
  kStreams,    // StreamLife: Hashlife that steps passing streams of ships apart.
  kSignals,    // Following the few signals of a circuit that is otherwise still.
  kTiles,      // Plain tiles of cells, for chaos. Some rules have other arrays.
  kRows,       // One row after another, under Wolfram's one-dimensional rules.
  kFlatGrid,   // A whole bounded grid as one array.
  kShipProbe,  // Guesses a large spaceship's period from its outermost cells.
  kPeriods,    // Searches for periods, and skips those that it knows.
};
inline constexpr auto kWayCount = static_cast<std::size_t>(Way::kPeriods) + 1;
// The ways before the ship probe do their own stepping. It and kPeriods run experiments with those.
inline constexpr auto kDirectWayCount = static_cast<std::size_t>(Way::kShipProbe);

// What the policy asks of a way of stepping.
struct Order {
  Way way = Way::kHashing;
  // The most generations to go. It is at least 1.
  BigInt limit;
  // About the most to spend, in cost units.
  double allowance = std::numeric_limits<double>::infinity();
  // The driver collects garbage before it carries the order out.
  bool collect_first = false;
  // The stretch begins where this call of the driver began, so it does again what is done. It
  // counts only if it comes beyond the present generation, from which the limit is still counted.
  bool from_start = false;
  // If the stretch reaches the goal, it is a side trip: the next call may go on from where it
  // began.
  bool aside = false;

  // For kHashing: an odd number, of which the steps at full speed are multiples. See step_plan.h.
  int clock = 1;
  // For kStreams: the axes along which ships are stepped apart.
  AxisSet axes;
  // For kTiles, if it is set: hears of each round, and says what is to follow. A stretch that is
  // abandoned goes no generations, so the tree stays as the memo knows it.
  enum class Verdict : std::uint8_t { kGoOn, kStop, kAbandon };
  std::function<Verdict(const TileRound&)> judge;

  // For kShipProbe and kPeriods, which run experiments with another way.
  struct Search {
    Way way = Way::kHashing;
    // Drop the search so far, and begin again from the present generation.
    bool restart = false;
    // A new search looks only at every so many generations.
    std::int64_t stride = 1;
    // The ship probe looks for no longer period than this.
    std::int64_t longest_period = 0;
    // In place of the search, try to take the pattern apart into its objects.
    bool take_apart = false;
  } search;
};

// A pattern that is about to be stepped.
struct Start {
  const Tree& tree;
  const Kernel& kernel;
  // The generations since the driver first met this pattern.
  const BigInt& elapsed;
};

// How far a way of stepping came.
struct Outcome {
  // From 0 up to the order's limit. It is 0 if the way does not apply, or ran out of allowance
  // before it had a whole generation.
  BigInt generations;
  Work work;
  // From the ways that look for periods: the longest of those now known, which is the least that
  // can be skipped.
  std::optional<BigInt> known_period;
};

// The pattern at the end of a stretch of generations, and how it came there.
struct Stretch {
  Tree tree;
  Outcome outcome;
};

// A way of stepping. Whatever the order, the cells that it returns are exact. It holds no opinion
// on when it should run, and if it throws, the tree that it was given is still whole.
using Stepper = std::function<Stretch(const Start&, const Order&)>;

}  // namespace hashlife
