#pragma once

#include "engine/kernels/kernel.h"
#include "engine/tree/tree.h"

namespace hashlife {

// A pattern as an array of cells, for rules that are stepped one cell at a time. Only the
// neighbours of cells that have just changed are looked at, so a turmite's generation takes a few
// lookups.
class CellField {
 public:
  // Whether the pattern fills enough of its box for an array.
  static bool suits(const Tree& tree);

  explicit CellField(const Tree& tree);

  // Returns the number of cells that changed.
  std::size_t advance(const Kernel& kernel);
  // Whether the array has room for that many more generations.
  [[nodiscard]] bool has_room_for(int generations) const;

  [[nodiscard]] Tree tree() const;
  [[nodiscard]] double cells() const { return static_cast<double>(width_ * height_); }

 private:
  Tree frame_;  // Has no cells. Its corner is the array's.
  std::int64_t width_;
  std::int64_t height_;
  // Between generations the two are equal.
  Vector<std::uint8_t> now_;
  Vector<std::uint8_t> next_;
  // Places in the array. Before the first generation, every cell that is not empty counts as
  // changed.
  Vector<std::uint32_t> changed_;
  Vector<std::uint32_t> changing_;
  StopCheck stop_check_;
};

}  // namespace hashlife
