#pragma once

#include "engine/analysis/simulator.h"

namespace hashlife {

// Splits a periodic pattern of two states for as long as the pieces behave alone as they do
// together.
Vector<CellList> objects_in(Simulator& sim, const CellList& cells, const Motion& motion);

}  // namespace hashlife
