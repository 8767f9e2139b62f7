#pragma once

#include "engine/core/bigint.h"

namespace hashlife {

// x grows to the right and y downwards; (x, y) is the top-left cell.
struct Rect {
  BigInt x;
  BigInt y;
  BigInt width;
  BigInt height;

  friend bool operator==(const Rect&, const Rect&) = default;
};

}  // namespace hashlife
