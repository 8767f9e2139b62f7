#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "engine/core/control.h"

namespace hashlife {

enum class Theme : std::uint8_t { kLight, kDark };

struct Colour {
  std::uint8_t red;
  std::uint8_t green;
  std::uint8_t blue;

  friend bool operator==(const Colour&, const Colour&) = default;
};

struct Image {
  // These indices mean the same in every palette. Those from 1 to kHighestInk stand for cell states
  // when zoomed in, and for densities when zoomed out.
  static constexpr std::uint8_t kEmpty = 0;
  static constexpr std::uint8_t kHighestInk = 252;
  static constexpr std::uint8_t kText = 253;
  static constexpr std::uint8_t kGridLine = 254;
  static constexpr std::uint8_t kOutsideGrid = 255;

  // Encodes the image as the bytes of a PNG file.
  [[nodiscard]] std::string png(const Control& control = {}) const;
  // Draws the image for a terminal, with two pixels, one above the other, in each character.
  [[nodiscard]] std::string blocks(bool in_colour) const;

  int width = 0;
  int height = 0;
  // The pixels row by row, as indices into the palette.
  std::vector<std::uint8_t> pixels;
  std::array<Colour, 256> palette{};
};

}  // namespace hashlife
