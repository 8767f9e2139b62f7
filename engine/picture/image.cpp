#include "engine/picture/image.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

namespace hashlife {
namespace {

// The nearest colour in the 6x6x6 cube that terminals number from 16 on.
int terminal_colour(const Colour& colour) {
  const auto step = [](int value) { return value < 48 ? 0 : std::max(value - 35, 40) / 40; };
  return 16 + 36 * step(colour.red) + 6 * step(colour.green) + step(colour.blue);
}

}  // namespace

// Empty space keeps the terminal's own background, and a picture of one colour its foreground.
std::string Image::blocks(bool in_colour) const {
  const auto ink = [&](int x, int y) {
    const std::uint8_t pixel =
        y < height ? pixels[static_cast<std::size_t>(y) * width + x] : kEmpty;
    return pixel > kHighestInk ? kEmpty : pixel;
  };
  in_colour = in_colour && std::ranges::any_of(
                               pixels, [](int pixel) { return pixel > 1 && pixel <= kHighestInk; });
  std::string text;
  for (int y = 0; y < height; y += 2) {
    int end = width;
    while (end > 0 && ink(end - 1, y) == kEmpty && ink(end - 1, y + 1) == kEmpty) --end;
    for (int x = 0; x < end; ++x) {
      const int upper = ink(x, y);
      const int lower = ink(x, y + 1);
      const bool both = upper != kEmpty && lower != kEmpty;
      if (upper == kEmpty && lower == kEmpty) {
        text += ' ';
      } else if (!in_colour) {
        text += both ? "█" : (upper != kEmpty ? "▀" : "▄");
      } else {
        absl::StrAppend(&text, "\x1b[38;5;",
                        terminal_colour(palette[upper != kEmpty ? upper : lower]));
        if (both) absl::StrAppend(&text, ";48;5;", terminal_colour(palette[lower]));
        absl::StrAppend(&text, "m", upper != kEmpty ? "▀" : "▄", "\x1b[m");
      }
    }
    text += '\n';
  }
  return text;
}

}  // namespace hashlife
