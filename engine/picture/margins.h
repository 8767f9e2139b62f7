#pragma once

#include <span>

#include "engine/picture/lettering.h"
#include "engine/picture/viewport.h"

namespace hashlife {

// The space around the frames of a picture, with their coordinates, scale and generation in it.
class Margins {
 public:
  // `views` are about those of the first and the last frame, and tell how long the numbers get.
  Margins(bool axes, bool caption, std::span<const Viewport> views);

  // What they add to the width and the height.
  [[nodiscard]] int across() const { return left_ + right_; }
  [[nodiscard]] int down() const { return top_ + bottom_; }
  // The width that the whole picture needs for its lines of text.
  [[nodiscard]] int least_width() const;

  [[nodiscard]] Image around(Image cells, const Viewport& view, const BigInt& generation) const;

 private:
  void draw_axes(Image& page, const Viewport& view) const;
  // Writes the words and the number, or as much of them as fits the page.
  void write_line(Image& page, int y, const std::string& words, const BigInt& number) const;
  [[nodiscard]] int line() const { return letters_.height() + 4 * letters_.dot(); }

  bool axes_;
  bool caption_;
  Lettering letters_;
  // Whether the labels count from a number that is written below them.
  bool offset_ = false;
  std::size_t longest_line_ = 30;
  int left_ = 0;
  int top_ = 0;
  int right_ = 0;
  int bottom_ = 0;
};

}  // namespace hashlife
