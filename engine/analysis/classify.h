#pragma once

#include <optional>

#include "engine/analysis/analysis.h"
#include "engine/analysis/simulator.h"

namespace hashlife {

// `generation` is the tree's own. It looks on to the generation `limit`, or without one for as long
// as a default effort lasts.
Analysis classify(Simulator& sim, const Tree& tree, const BigInt& generation,
                  const std::optional<BigInt>& limit);

}  // namespace hashlife
