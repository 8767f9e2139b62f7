#pragma once

#include <cstdint>
#include <optional>

#include "engine/step/periods/period_search.h"

namespace hashlife {

// How a periodic pattern goes on for ever, if it is left alone.
struct Motion {
  [[nodiscard]] bool same_velocity(const Motion& other) const {
    return move.dx * other.period == other.move.dx * period &&
           move.dy * other.period == other.move.dy * period;
  }

  std::int64_t period = 1;
  Displacement move;
  // Holds the cells of every generation, if it moves along evenly with them.
  Rect envelope;
};

// Runs one period, in at most `looks` steps; nothing unless the cells then repeat. Between looks
// they are taken to spread by `range` in each generation.
std::optional<Motion> motion_of(const Tree& tree, std::int64_t period, int range,
                                std::int64_t looks, Advance advance);

// The generations for which two patterns are sure not to affect each other; nothing if for ever.
std::optional<BigInt> time_apart(const Motion& one, const Motion& other, int range);

}  // namespace hashlife
