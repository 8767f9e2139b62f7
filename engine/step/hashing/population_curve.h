#pragma once

#include <vector>

#include "engine/step/hashing/hashing.h"

namespace hashlife {

// The populations of the generations 1 to `length`. It is for the endless plane, and a bitwise
// kernel on an even generation. The list ends early if the pattern is, or becomes, too large.
//
// It follows the recursion, and remembers the population of each square's middle in every
// generation of its step. So it builds no tree for the generations in between, and a square that
// it has met before costs one addition for each.
std::vector<std::int64_t> population_curve(Hashing& hashing, const Kernel& kernel, Tree tree,
                                           std::size_t length);

}  // namespace hashlife
