#pragma once

#include <algorithm>
#include <cstdint>

namespace hashlife {

// The places from (left, top) up to, but not including, (right, bottom). It stands in for Rect in
// loops that cannot afford exact integers.
struct Area {
  [[nodiscard]] std::int64_t width() const { return right - left; }
  [[nodiscard]] std::int64_t height() const { return bottom - top; }
  [[nodiscard]] bool empty() const { return left >= right || top >= bottom; }

  [[nodiscard]] Area moved(std::int64_t dx, std::int64_t dy) const {
    return {left + dx, top + dy, right + dx, bottom + dy};
  }
  [[nodiscard]] Area widened(std::int64_t margin) const {
    return {left - margin, top - margin, right + margin, bottom + margin};
  }
  // The squares of that level which it meets, counted in such squares.
  [[nodiscard]] Area in_squares(int level) const {
    return {left >> level, top >> level, ((right - 1) >> level) + 1, ((bottom - 1) >> level) + 1};
  }
  [[nodiscard]] Area cropped(const Area& other) const {
    return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
            std::min(bottom, other.bottom)};
  }
  [[nodiscard]] Area hull(const Area& other) const {
    return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
            std::max(bottom, other.bottom)};
  }

  // These two look only at sign bits, since no branch on one side could be predicted.
  [[nodiscard]] bool contains(const Area& other) const {
    return ((other.left - left) | (other.top - top) | (right - other.right) |
            (bottom - other.bottom)) >= 0;
  }
  [[nodiscard]] bool meets(const Area& other) const {
    return ((left - other.right) & (top - other.bottom) & (other.left - right) &
            (other.top - bottom)) < 0;
  }

  // Visits each place, row by row.
  template <typename Visit>
  void each(Visit visit) const {
    for (std::int64_t y = top; y < bottom; ++y) {
      for (std::int64_t x = left; x < right; ++x) visit(x, y);
    }
  }

  std::int64_t left = 0;
  std::int64_t top = 0;
  std::int64_t right = 0;
  std::int64_t bottom = 0;
};

}  // namespace hashlife
