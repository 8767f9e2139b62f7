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
  // The time for a generation, against the recursion's for a square. Nothing if the grid is
  // unbounded one way, or does not fit well within the budget.
  static std::optional<double> generation_cost(const Kernel& kernel, const Budget& budget);

  // The tree's cells must lie within the kernel's grid.
  FlatGrid(const Tree& tree, const Kernel& kernel);

  // Goes from 1 to `most` generations, and returns how many.
  std::int64_t advance(std::int64_t most, ThreadPool& pool);

  // Notes the cells, and later tells whether they are the same again.
  void mark();
  [[nodiscard]] bool at_mark();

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
  [[nodiscard]] bool row_at_mark(std::int64_t row) const;

  Store* store_;
  Kernel kernel_;
  bool bits_;
  std::int64_t width_;
  std::int64_t height_;
  std::int64_t pass_length_;  // In generations.
  // These three count cells.
  std::int64_t left_;
  std::int64_t top_;
  std::int64_t stride_;
  std::array<PageArray, 2> arrays_;
  PageArray marked_;
  Vector<Copy> copies_;
  std::size_t current_ = 0;
  std::int64_t elapsed_ = 0;
  std::int64_t last_different_row_ = 0;
};

}  // namespace hashlife
