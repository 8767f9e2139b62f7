#pragma once

#include <vector>

#include "engine/analysis/simulator.h"

namespace hashlife {

// Splits a periodic pattern of two states for as long as the pieces behave alone as they do
// together.
std::vector<Tree> objects_in(Simulator& sim, const Tree& cells, const Motion& motion);

}  // namespace hashlife
