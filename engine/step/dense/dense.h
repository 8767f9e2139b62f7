#pragma once

#include "engine/step/way/stepper.h"
#include "engine/threads/thread_pool.h"

// The ways of stepping that do without the memo. Each copies the tree into plain arrays, steps
// those for as long as the order allows, and builds a tree again.
namespace hashlife {

// Steps a TileField in whole rounds, under a two-state rule of range 1. Under a rule that goes cell
// by cell, it steps a CellField, and under Larger than Life at long range a Patch.
Stretch advance_tiles(ThreadPool& pool, const Start& start, const Order& order);

// Steps a FlatGrid. It applies to grids that are bounded both ways.
Stretch advance_flat_grid(ThreadPool& pool, const Start& start, const Order& order);

}  // namespace hashlife
