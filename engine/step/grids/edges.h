#pragma once

#include "engine/step/way/stepper.h"

namespace hashlife {

// Lets a way of stepping that knows only the endless plane run on a bounded grid. The pattern gets
// copies of what it would see beyond the edges, is stepped, and is cropped again. On a seamless
// grid the copies evolve as the cells do, so a stretch may be as long as the shorter side. On other
// grids it ends before any cell can reach an edge, and is one generation while some cell touches
// one.
Stretch advance_within_edges(const Stepper& way, const Start& start, Order order);

// Moves a pattern along a grid that is uniform that way. What leaves over an edge comes in again.
Tree shifted(const Tree& tree, const Grid& grid, const BigInt& dx, const BigInt& dy);

}  // namespace hashlife
