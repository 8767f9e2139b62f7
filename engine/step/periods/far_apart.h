#pragma once

#include <vector>

#include "engine/rules/grid.h"
#include "engine/tree/tree.h"

namespace hashlife {

// The bounding boxes of a few parts that lie far apart for their size, along the grid's unbounded
// sides. They do not overlap, together they hold all the cells, and the largest is first.
std::vector<Rect> far_apart_boxes(const Tree& tree, const Grid& grid);

}  // namespace hashlife
