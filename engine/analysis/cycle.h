#pragma once

#include "engine/analysis/simulator.h"

namespace hashlife {

// Follows an oscillator or a spaceship through its period. Nothing if that would take more than
// about a second, or the background blinks.
std::optional<Analysis::Cycle> cycle_of(Simulator& sim, const Tree& start, std::int64_t period,
                                        bool moves);

}  // namespace hashlife
