#pragma once

#include <array>
#include <utility>

#include "engine/core/rect.h"

namespace hashlife {

// One of the eight rotations and reflections about the cell (0, 0). It first swaps x and y if
// `transpose` is set, and then negates the mirrored coordinates.
struct Turn {
  bool transpose = false;
  bool mirror_x = false;
  bool mirror_y = false;

  [[nodiscard]] Turn inverse() const { return transpose ? Turn{true, mirror_y, mirror_x} : *this; }

  template <typename Number>
  std::pair<Number, Number> operator()(Number x, Number y) const {
    if (transpose) std::swap(x, y);
    return {mirror_x ? -x : x, mirror_y ? -y : y};
  }

  Rect operator()(const Rect& rect) const {
    Rect image = transpose ? Rect{rect.y, rect.x, rect.height, rect.width} : rect;
    if (mirror_x) image.x = 1 - image.x - image.width;
    if (mirror_y) image.y = 1 - image.y - image.height;
    return image;
  }

  friend bool operator==(const Turn&, const Turn&) = default;
};

// The four rotations, clockwise, and then each of them after a flip of left for right.
inline constexpr std::array<Turn, 8> kAllTurns = {{{},
                                                   {true, true, false},
                                                   {false, true, true},
                                                   {true, false, true},
                                                   {false, true, false},
                                                   {true, true, true},
                                                   {false, false, true},
                                                   {true, false, false}}};

}  // namespace hashlife
