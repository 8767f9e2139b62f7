#pragma once

#include <vector>

#include "engine/step/hashing/hashing.h"

namespace hashlife {

// Only for bitwise kernels on the endless plane. Under Wolfram's rules all that changes lies in one
// row, so single steps are quicker.
inline bool has_population_curve(const Kernel& kernel) {
  return kernel.bitwise() && !kernel.wolfram() && !kernel.rule().grid().bounded();
}

// The populations of the generations 1 to `length`, for such a kernel on an even generation. The
// list ends early if the pattern is, or becomes, too large.
//
// It follows the recursion, and remembers the population of each square's middle in every
// generation of its step. So it builds no tree for the generations in between, and a square that
// it has met before costs one addition for each.
std::vector<std::int64_t> population_curve(Hashing& hashing, const Kernel& kernel, Tree tree,
                                           std::size_t length);

}  // namespace hashlife
