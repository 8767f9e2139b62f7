#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/analysis/analysis.h"
#include "engine/analysis/ash.h"

// Names for periodic patterns of two states.
namespace hashlife {

// The shortest code of any phase and orientation, and of those the first in ASCII order. Nothing
// for a large pattern. The motion has the least period.
std::optional<std::string> canonical_apgcode(Simulator& simulator, const Tree& cells,
                                             const Motion& motion);

// Two blocks side by side count as two. Nothing under a rule of more states.
std::vector<Analysis::Count> census_of(Simulator& simulator, const Ash& ash);

// Empty for an object that has none in Life.
std::string common_name(const std::string& apgcode);

}  // namespace hashlife
