#pragma once

#include "engine/step/hashing/hashing.h"

namespace hashlife {

// The first of the generations 1 to `limit` in which a cell of the region differs from the one
// before, however briefly. It is for the endless plane, and a kernel on an even generation.
//
// It follows the recursion, but only through the squares whose middles meet the region, and
// remembers those in which nothing changed. So whatever lies beside the region costs time only for
// as long as it shows new squares.
std::optional<BigInt> first_change(Hashing& hashing, const Kernel& kernel, const Tree& tree,
                                   const Rect& region, const BigInt& limit);

}  // namespace hashlife
