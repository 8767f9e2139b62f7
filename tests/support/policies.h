#pragma once

#include <random>

#include "engine/step/driver.h"

// Policies that take no notice of cost. Whatever they order, the cells must be right.
namespace hashlife::testing {

inline constexpr AxisSet kEveryAxis = 0xf;

// Orders one way for all that is left. Where that goes nowhere, it hashes a little.
Driver::MakePolicy forced(Way way);
// Orders any way, with any limit, allowance and settings.
Driver::MakePolicy at_random(std::mt19937_64& random);

}  // namespace hashlife::testing
