#pragma once

#include <string_view>

#include "engine/picture/image.h"

namespace hashlife {

// Writes numbers and a few lower-case words on an image, in a font of 5 by 7 dots. It needs no font
// file, so a picture is the same on every machine.
class Lettering {
 public:
  // A dot is a square of that many pixels a side.
  explicit Lettering(int dot) : dot_(dot) {}

  [[nodiscard]] int dot() const { return dot_; }
  [[nodiscard]] int height() const { return kRows * dot_; }
  [[nodiscard]] int width(std::size_t characters) const {
    return static_cast<int>(characters) * (kColumns + 1) * dot_;
  }

  // (x, y) is the top-left corner. A text that does not fit whole is left out, since part of a
  // number would mislead.
  void write(Image& image, int x, int y, std::string_view text) const;

 private:
  static constexpr int kColumns = 5;
  static constexpr int kRows = 7;

  int dot_;
};

// Fills as much of a rectangle as lies in the image with the colour of text.
void rule_line(Image& image, int x, int y, int width, int height);

}  // namespace hashlife
