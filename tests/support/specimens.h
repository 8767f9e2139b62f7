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

// Oscillators of period 15 at uneven places and phases, and a gun of period 30 that makes it grow.
Cells clocked_machine(std::mt19937_64& random);
// Gliders that all fly south-east or north-west, on lanes of their own.
Cells scattered_gliders(std::mt19937_64& random, int count);
// A pattern file with its own rule: one ant that heads north, and turns right, left and left on
// three colours.
std::string turmite_file();
// Another: a binary counter at the western end of a wire. One signal goes to and fro, and takes
// 2 + 2 * wire generations for each count, and 2 more for each carry.
std::string counter_file(std::int64_t wire);

// A ship that goes forwards along an axis.
Cells ship_for(std::size_t axis);
// Ships at uneven gaps and phases that make for the origin, `aside` cells off the axis.
Cells stream(std::mt19937_64& random, std::size_t axis, int way, int aside, int ships);
Cells two_streams(std::mt19937_64& random, std::size_t axis, int aside, int ships);

// Life, or any other two-state rule of range 1 without B0.
Rule random_rule(std::mt19937_64& random);

}  // namespace hashlife::testing
