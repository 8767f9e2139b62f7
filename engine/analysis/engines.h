#pragma once

#include "engine/analysis/growth.h"

namespace hashlife {

// Finds what makes a pattern grow, and what that gives off. `tree` must follow the law. It makes
// `found` a gun, or sets the fields of its engine, as far as it can tell. Times are in ticks.
void describe_engines(Simulator& sim, const Tree& tree, const GrowthLaw& law, Analysis& found);

}  // namespace hashlife
