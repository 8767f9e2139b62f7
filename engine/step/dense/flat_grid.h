#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "engine/core/page_array.h"
#include "engine/kernels/kernel.h"
#include "engine/threads/thread_pool.h"
#include "engine/tree/tree.h"

namespace hashlife {

// A whole bounded grid as one array, a bit or a byte to a cell. Before each pass, the margin around
// it is filled with what lies beyond the edges.
class FlatGrid {
 public:
  struct Costs {
    double generation;
    double conversion;  // From a tree and back.
    double bytes;
  };
  // Nothing unless the kernel's grid is bounded both ways.
  static std::optional<Costs> costs_for(const Kernel& kernel);

  // The tree's cells must lie within the kernel's grid.
  FlatGrid(const Tree& tree, const Kernel& kernel);

  // Goes from 1 to `most` generations, and returns how many.
  std::int64_t advance(std::int64_t most, ThreadPool& pool);

  [[nodiscard]] Tree tree() const;

 private:
  // Cells that follow each other both in the grid and in the margin, by their places in the array.
  struct Copy {
    std::int64_t from;
    std::int64_t to;
    std::int64_t count;
  };

  [[nodiscard]] std::int64_t place(std::int64_t column, std::int64_t row) const {
    return (row + top_) * stride_ + left_ + column;
  }
  [[nodiscard]] std::uint8_t* now() const { return arrays_[current_].as<std::uint8_t>(); }
  [[nodiscard]] std::uint8_t* next() const { return arrays_[1 - current_].as<std::uint8_t>(); }

  void plan_margin(std::int64_t depth);
  void paint(const Tree& tree);
  void fill_margin();
  void advance_bits(std::int64_t first_row, std::int64_t end_row, std::int64_t generations) const;
  void advance_bytes(std::int64_t first_row, std::int64_t end_row) const;
  void clear_row_end(std::int64_t row) const;

  Store* store_;
  Kernel kernel_;
  bool bits_;
  std::int64_t width_;
  std::int64_t height_;
  std::int64_t pass_length_;  // In generations.
  // The margin to the left and above, and the length of a row with its margins, all in cells.
  std::int64_t left_;
  std::int64_t top_;
  std::int64_t stride_;
  std::array<PageArray, 2> arrays_;

  Vector<Copy> copies_;
  std::size_t current_ = 0;
  std::int64_t elapsed_ = 0;
};

}  // namespace hashlife
