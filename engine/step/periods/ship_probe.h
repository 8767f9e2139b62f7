#pragma once

#include "engine/step/periods/period_search.h"

namespace hashlife {

// Guesses the period of a large spaceship, for a small part of what running one period costs. It
// runs just the surroundings of the four outermost cells, until two of them come back after the
// same time and move, or until `go_on` is false. The guess may be wrong.
std::optional<std::int64_t> guess_ship_period(const Tree& tree, CellCounter& counter,
                                              std::int64_t longest, Advance advance,
                                              absl::FunctionRef<bool()> go_on);

}  // namespace hashlife
