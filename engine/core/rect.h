#pragma once

#include <algorithm>
#include <optional>

#include <string>

#include "engine/core/bigint.h"

namespace hashlife {

// x grows to the right and y downwards; (x, y) is the top-left cell.
struct Rect {
  BigInt x;
  BigInt y;
  BigInt width;
  BigInt height;

  [[nodiscard]] Rect moved(const BigInt& dx, const BigInt& dy) const {
    return {x + dx, y + dy, width, height};
  }
  [[nodiscard]] Rect widened(const BigInt& margin) const {
    return {x - margin, y - margin, width + margin * 2, height + margin * 2};
  }

  // As --region takes it: X,Y,W,H.
  [[nodiscard]] std::string str() const {
    return x.str() + "," + y.str() + "," + width.str() + "," + height.str();
  }

  friend bool operator==(const Rect&, const Rect&) = default;
};

// The smallest rectangle that contains both.
inline Rect hull(const Rect& a, const Rect& b) {
  const BigInt x = std::min(a.x, b.x);
  const BigInt y = std::min(a.y, b.y);
  return {x, y, std::max(a.x + a.width, b.x + b.width) - x,
          std::max(a.y + a.height, b.y + b.height) - y};
}

inline std::optional<Rect> overlap(const Rect& a, const Rect& b) {
  const BigInt x = std::max(a.x, b.x);
  const BigInt y = std::max(a.y, b.y);
  const Rect both{x, y, std::min(a.x + a.width, b.x + b.width) - x,
                  std::min(a.y + a.height, b.y + b.height) - y};
  return both.width > 0 && both.height > 0 ? std::optional(both) : std::nullopt;
}

}  // namespace hashlife
