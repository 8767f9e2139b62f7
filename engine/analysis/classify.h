#pragma once

#include "engine/analysis/analysis.h"
#include "engine/analysis/simulator.h"

namespace hashlife {

// `generation` is the tree's own.
Analysis classify(Simulator& sim, const Tree& tree, const BigInt& generation,
                  const Inquiry& inquiry);

}  // namespace hashlife
