#pragma once

#include <memory>

#include "engine/rules/transition.h"
#include "engine/tree/packing.h"

namespace hashlife {

// Cells as an array that holds just their box, so that the work on them follows its size and not
// that of some square. It is for Larger than Life at long range.
class Patch {
 public:
  // Places are counted from the corner of the square that the cells came from.
  Patch(const Store& store, const Quad& square, int level, int leaf_level);
  // Has room for that rectangle, whose states are not yet set.
  Patch(std::ptrdiff_t x, std::ptrdiff_t y, std::ptrdiff_t width, std::ptrdiff_t height);

  [[nodiscard]] const CellWindow& window() const { return window_; }
  [[nodiscard]] bool empty() const { return window_.width == 0 || window_.height == 0; }
  // Narrows the window to the cells that are not in state 0.
  void trim();

  // The leaf with that top-left cell.
  [[nodiscard]] Leaf leaf_at(std::ptrdiff_t x, std::ptrdiff_t y, int leaf_level) const;
  // Writes the leaves of a square, quarter by quarter, and returns the end of what it wrote.
  Leaf* pack_square(std::ptrdiff_t x, std::ptrdiff_t y, int level, int leaf_level,
                    Leaf* leaves) const;

 private:
  [[nodiscard]] bool meets(std::ptrdiff_t x, std::ptrdiff_t y, std::ptrdiff_t side) const;

  std::unique_ptr<std::uint8_t[]> cells_;  // NOLINT(*-avoid-c-arrays): a vector would clear it.
  CellWindow window_;
};

}  // namespace hashlife
