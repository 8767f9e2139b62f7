#pragma once

#include "engine/rules/rule.h"
#include "engine/step/periods/period_search.h"

// Parts of a pattern that each repeat are solved for as long as they stay apart. Both period
// skipping and analysis rest on this.
namespace hashlife {

// How a periodic pattern goes on for ever, if it is left alone.
struct Motion {
  [[nodiscard]] bool same_velocity(const Motion& other) const {
    return move.dx * other.period == other.move.dx * period &&
           move.dy * other.period == other.move.dy * period;
  }

  std::int64_t period = 1;
  Displacement move;
  // A box that holds the cells of every generation, if it is carried along evenly at their
  // velocity.
  Rect envelope;
};

struct PeriodicPart {
  Tree cells;
  Motion motion;
};

// The objects of a pattern, if each repeats and no two ever meet. Nothing if that is not proved for
// about the allowance. The parts need no envelopes.
using TakeApart =
    std::function<std::vector<PeriodicPart>(const Tree&, const Kernel&, double allowance)>;

// Runs one period of `motion`, in at most `looks` steps, to find its envelope. Nothing unless the
// cells do then repeat. Between looks they are taken to spread by `range` in each generation.
std::optional<Motion> with_envelope(Motion motion, const Tree& tree, const Grid& grid, int range,
                                    std::int64_t looks, Advance advance);

// The generations for which no two of the parts can affect each other; nothing if that is for ever.
// On a bounded grid, only distance along an unbounded side counts.
std::optional<BigInt> time_apart(std::span<const Motion> motions, const Grid& grid, int range);

// All the parts at a generation, as if each were alone. It may lie before their own. There must be
// at least one part.
Tree cells_at(std::span<const PeriodicPart> parts, const BigInt& generation, const Grid& grid,
              Advance advance);

}  // namespace hashlife
