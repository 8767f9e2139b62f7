#pragma once

#include "engine/analysis/simulator.h"

namespace hashlife {

// The objects that a pattern is made of now, each as it would behave alone, in the reading order of
// their corners. Cells that repeat neither alone nor with those nearby are objects with no period.
// The simulator's rule must be on the endless plane.
std::vector<Object> inventory_of(Simulator& sim, const Tree& tree, std::int64_t longest_period);

}  // namespace hashlife
