#pragma once

#include <utility>

#include "engine/core/rect.h"

namespace hashlife {

// What a picture shows of the plane.
struct Viewport {
  static constexpr int kLongestSide = 16384;

  // The closest view that has `rect` in its middle and at least `margin` pixels around it. Throws
  // Failure::kUsage for a size beyond the limit.
  static Viewport fitting(const Rect& rect, int width, int height, int margin = 0,
                          int most_zoom = 64);

  // Throws Failure::kUsage unless it can be drawn.
  void check() const;

  // The coordinates of the cell under the middle of a pixel.
  [[nodiscard]] std::pair<BigInt, BigInt> cell_at(int column, int row) const;
  // The pixels that a number of cells takes, rounded up.
  [[nodiscard]] BigInt pixels_for(const BigInt& cells) const {
    return (cells * zoom + shrink - 1) / shrink;
  }

  void pan(const BigInt& right, const BigInt& down) {
    left += right * shrink;
    top += down * shrink;
  }
  // Zooms in or out by one step, keeping the given pixel over the same place.
  void zoom_at(int column, int row, bool closer);

  int width = 0;
  int height = 0;
  // Along each axis, `zoom` is pixels per cell and `shrink` is cells per pixel. At least one is 1.
  int zoom = 1;
  BigInt shrink = 1;
  // The position of the top-left pixel, in units of 1 / zoom cells.
  BigInt left;
  BigInt top;
};

}  // namespace hashlife
