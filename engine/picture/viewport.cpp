#include "engine/picture/viewport.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/limits.h"

namespace hashlife {

void Viewport::check() const {
  if (std::min(width, height) < 1 || std::max(width, height) > kLongestSide) {
    throw Error(Failure::kUsage,
                absl::StrCat("a picture has from 1 to ", kLongestSide, " pixels a side"));
  }
  if (zoom < 1 || shrink < 1 || (zoom > 1 && shrink > 1)) {
    throw Error(Failure::kUsage, "a view's zoom and shrink are at least 1, and one of them is 1");
  }
}

Viewport Viewport::fitting(const Rect& rect, int width, int height, int margin, int most_zoom) {
  Viewport view{width, height, most_zoom};
  view.check();
  const BigInt across = std::max(width - 2 * margin, 1);
  const BigInt down = std::max(height - 2 * margin, 1);
  const BigInt columns = std::max(rect.width, BigInt(1));
  const BigInt rows = std::max(rect.height, BigInt(1));
  view.zoom = static_cast<int>(
      *std::clamp(std::min(across / columns, down / rows), BigInt(1), BigInt(most_zoom))
           .to_int64());
  view.shrink = std::max((columns + across - 1) / across, (rows + down - 1) / down);
  view.left = rect.x * view.zoom + ((rect.width * view.zoom - view.shrink * width) >> 1);
  view.top = rect.y * view.zoom + ((rect.height * view.zoom - view.shrink * height) >> 1);
  return view;
}

std::pair<BigInt, BigInt> Viewport::cell_at(int column, int row) const {
  return {floor_divide(left + shrink * column + (shrink >> 1), zoom),
          floor_divide(top + shrink * row + (shrink >> 1), zoom)};
}

void Viewport::zoom_at(int column, int row, bool closer) {
  constexpr int kClosest = 128;
  const BigInt x = left + shrink * column;
  const BigInt y = top + shrink * row;
  const int old_zoom = zoom;
  // Each step changes the scale by a factor of about 1.5.
  if (closer && shrink > 1) {
    shrink = shrink * 2 / 3;
  } else if (closer) {
    zoom = std::min((3 * zoom + 1) / 2, kClosest);
  } else if (zoom > 1) {
    zoom = 2 * zoom / 3;
  } else if (shrink.bit_width() < limits::kLevels) {
    shrink = (shrink * 3 + 1) / 2;
  }
  left = floor_divide(x * zoom, old_zoom) - shrink * column;
  top = floor_divide(y * zoom, old_zoom) - shrink * row;
}

}  // namespace hashlife
