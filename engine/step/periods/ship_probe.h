#pragma once

#include <cstdint>
#include <optional>

#include "engine/step/hashing/hashing.h"

namespace hashlife {

// Guesses the period of a large spaceship for a small part of what one period costs. It runs just
// the surroundings of the four outermost cells, until two of them come back after the same move.
std::optional<std::int64_t> period_of_tips(const Tree& tree, Hashing& hashing, const Kernel& kernel,
                                           std::int64_t longest);

}  // namespace hashlife
