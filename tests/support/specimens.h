#pragma once

#include "tests/support/fixtures.h"

// Patterns and rules that each call for some way of stepping.
namespace hashlife::testing {

Cells glider();
// Gliders that fly together, one somewhere in each square of a grid.
Cells fleet(std::mt19937_64& random, int spacing);
// A long row of ships of period 12, so that the outermost things to the west and the east have that
// period.
Cells schick_engines();

// A ship that goes forwards along an axis.
Cells ship_for(std::size_t axis);
// Ships at uneven gaps and phases that make for the origin, `aside` cells off the axis.
Cells stream(std::mt19937_64& random, std::size_t axis, int way, int aside, int ships);
Cells two_streams(std::mt19937_64& random, std::size_t axis, int aside, int ships);

// Life, or any other two-state rule of range 1 without B0.
Rule random_rule(std::mt19937_64& random);

}  // namespace hashlife::testing
