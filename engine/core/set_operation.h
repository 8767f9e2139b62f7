#pragma once

#include <cstdint>

namespace hashlife {

// Ways to combine two patterns, each seen as the set of its cells that are not in state 0. Where
// both have a cell, a union takes its state from the second and an intersection from the first.
enum class SetOperation : std::uint8_t { kUnion, kIntersection, kDifference, kSymmetricDifference };

}  // namespace hashlife
