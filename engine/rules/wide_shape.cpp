#include "engine/rules/wide_shape.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cstdlib>

#include "engine/rules/scanner.h"

namespace hashlife {
namespace {

std::vector<int> hex_digits(std::string_view text) {
  std::vector<int> digits;
  for (const char digit : text) {
    const std::size_t value = std::string_view("0123456789abcdef").find(digit);
    if (value == std::string_view::npos)
      refuse_rule("has a neighbourhood with something other than hexadecimal digits");
    digits.push_back(static_cast<int>(value));
  }
  return digits;
}

// A bit for each cell within range except the centre, row by row.
WideShape custom_shape(std::string_view text, std::size_t cells) {
  const std::vector<int> digits = hex_digits(text);
  if (digits.size() != cells / 4)
    refuse_rule(absl::StrCat("needs ", cells / 4, " hexadecimal digits after N@"));
  WideShape shape;
  for (std::size_t bit = 0; bit + 1 < cells; ++bit) {
    if (bit == cells / 2) shape.weights.push_back(1);
    shape.weights.push_back(static_cast<std::int16_t>(digits[bit / 4] >> (3 - bit % 4) & 1));
  }
  return shape;
}

// One digit or two for each cell, with the top bit as the sign. Then perhaps one for each state.
WideShape weighted_shape(std::string_view text, std::size_t cells, int states) {
  const std::size_t comma = text.find(',');
  std::string_view places = text.substr(0, comma);
  if (places.ends_with('h')) places.remove_suffix(1);
  const std::vector<int> digits = hex_digits(places);
  if (digits.size() != cells && digits.size() != 2 * cells)
    refuse_rule(absl::StrCat("needs ", cells, " or ", 2 * cells, " hexadecimal digits after NW"));
  const int sign = digits.size() == cells ? 0x8 : 0x80;
  WideShape shape = {.weighs_centre = true};
  for (std::size_t i = 0; i < cells; ++i) {
    const int value = digits.size() == cells ? digits[i] : 16 * digits[2 * i] + digits[2 * i + 1];
    shape.weights.push_back(static_cast<std::int16_t>(value >= sign ? sign - value : value));
  }
  if (comma == std::string_view::npos) return shape;
  shape.state_weights = hex_digits(text.substr(comma + 1));
  if (std::ssize(shape.state_weights) != states)
    refuse_rule(absl::StrCat("needs a weight for each of its ", states, " states"));
  return shape;
}

int weight_in(char shape, int range, int dx, int dy) {
  const bool on_axis = dx == 0 || dy == 0;
  const bool on_diagonal = std::abs(dx) == std::abs(dy);
  const auto where = [&](bool inside) { return inside || (dx == 0 && dy == 0) ? 1 : 0; };
  switch (shape) {
    case 'm':
      return 1;
    case 'n':
      return where(std::abs(dx) + std::abs(dy) <= range);
    case 'c':
      return where(dx * dx + dy * dy <= range * range + range);
    case '2':
      return where(dx * dx + dy * dy <= range * range);
    case 'b':
      return where((dx + dy) % 2 != 0);
    case 'd':
      return where((dx + dy) % 2 == 0);
    case '+':
      return where(on_axis);
    case 'x':
      return where(on_diagonal);
    case '*':
      return where(on_axis || on_diagonal);
    case '#':
      return where(std::abs(dx) == 1 || std::abs(dy) == 1);
    case 'h':
      return where(std::abs(dx - dy) <= range);
    case 'a':
      return where(on_axis || dx == dy);
    case '3':
      return where(dx == dy ? dx > 0 : on_axis && dx + dy < 0);
    case 'g':
      return (range + 1 - std::abs(dx)) * (range + 1 - std::abs(dy));
    default:
      refuse_rule("has an unknown neighbourhood");
  }
}

}  // namespace

WideShape wide_shape(std::string_view text, int range, int states) {
  constexpr int kLongestGaussian = 50;
  if (text.ends_with('l') || text.find("l,") != text.npos)
    refuse_rule("is a triangular rule; those are not supported");
  const std::size_t side = 2 * range + 1;
  // A final h only tells Golly to draw the cells as hexagons.
  const std::string_view digits = text.substr(1, text.size() - (text.ends_with('h') ? 2 : 1));
  if (text.front() == '@') return custom_shape(digits, side * side);
  if (text.front() == 'w') return weighted_shape(digits, side * side, states);
  if (text == "g" && range > kLongestGaussian)
    refuse_rule(absl::StrCat("is Gaussian, which goes only to range ", kLongestGaussian));
  WideShape shape = {.live_bonus = text == "g" ? 1 : 0};
  const char letter = text.size() == 1 ? text.front() : '?';
  shape.weights.reserve(side * side);
  for (int dy = -range; dy <= range; ++dy) {
    for (int dx = -range; dx <= range; ++dx)
      shape.weights.push_back(static_cast<std::int16_t>(weight_in(letter, range, dx, dy)));
  }
  return shape;
}

}  // namespace hashlife
