#pragma once

#include <map>

#include "tests/support/fixtures.h"

// The oracle for any grid, bounded or not.
namespace hashlife::testing {

// The states, by row and column from the grid's corner.
using GridCells = std::map<Cell, int>;

// For a BlockRule of two states or of Generations, perhaps with a blinking background.
GridCells naive_grid_step(const GridCells& cells, const Rule& rule, int generation);

// Rows and columns must not be negative.
Tree grid_tree(Store& store, const GridCells& cells, const Rule& rule);
GridCells grid_cells(const Tree& tree, const Grid& grid);

// A small soup in each corner.
GridCells corner_soups(std::mt19937_64& random, const Rule& rule);
// Every shape of grid, as the suffix of a rule.
std::vector<std::string> grids_of_size(std::int64_t w, std::int64_t h);

}  // namespace hashlife::testing
