#pragma once

#include <optional>
#include <vector>

#include "engine/analysis/simulator.h"

// Quick proofs that a pattern has settled, for a run that would gain by knowing it. Each gives up
// once it has spent about its allowance.
namespace hashlife {

// As TakeApart.
std::vector<PeriodicPart> periodic_objects(Simulator& sim, const Tree& tree, double allowance);

// A number of generations with which the population repeats, from now on and for ever.
std::optional<BigInt> population_period(Simulator& sim, const Tree& tree, double allowance);

}  // namespace hashlife
