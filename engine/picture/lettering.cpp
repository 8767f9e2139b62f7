#include "engine/picture/lettering.h"

#include <algorithm>
#include <array>

namespace hashlife {
namespace {

constexpr std::array<std::string_view, 2> kCharacters = {"0123456789-+.~", "acefgilmnorstxy"};
constexpr std::array<std::string_view, 2> kGlyphs = {
    ".###. ..#.. .###. ####. ...#. ##### .###. ##### .###. .###. ..... ..... ..... ..... "
    "#...# .##.. #...# ....# ..##. #.... #.... ....# #...# #...# ..... ..#.. ..... ..... "
    "#..## ..#.. ....# ....# .#.#. ####. #.... ...#. #...# #...# ..... ..#.. ..... .#... "
    "#.#.# ..#.. ...#. .###. #..#. ....# ####. ..#.. .###. .#### .###. ##### ..... #.#.# "
    "##..# ..#.. ..#.. ....# ##### ....# #...# ..#.. #...# ....# ..... ..#.. ..... ...#. "
    "#...# ..#.. .#... ....# ...#. #...# #...# ..#.. #...# ....# ..... ..#.. .##.. ..... "
    ".###. .###. ##### ####. ...#. .###. .###. ..#.. .###. .###. ..... ..... .##.. ..... ",
    "..... ..... ..... ..##. ..... ..#.. .##.. ..... ..... ..... ..... ..... .#... ..... ..... "
    "..... ..... ..... .#... .#### ..... ..#.. ..... ..... ..... ..... ..... .#... ..... #...# "
    ".###. .#### .###. ####. #...# .##.. ..#.. ##.#. ####. .###. #.##. .#### ####. #...# #...# "
    "....# #.... #...# .#... #...# ..#.. ..#.. #.#.# #...# #...# ##..# #.... .#... .#.#. #...# "
    ".#### #.... ##### .#... .#### ..#.. ..#.. #.#.# #...# #...# #.... .###. .#... ..#.. .#### "
    "#...# #.... #.... .#... ....# ..#.. ..#.. #.#.# #...# #...# #.... ....# .#... .#.#. ....# "
    ".#### .#### .###. .#... .###. .###. .###. #.#.# #...# .###. #.... ####. ..##. #...# .###. "};

}  // namespace

void Lettering::write(Image& image, int x, int y, std::string_view text) const {
  if (x < 0 || y < 0 || x + width(text.size()) - dot_ > image.width || y + height() > image.height)
    return;
  for (const char character : text) {
    for (std::size_t set = 0; set < kCharacters.size(); ++set) {
      const std::size_t number = kCharacters[set].find(character);
      for (int i = 0; i < kRows * kColumns && number != std::string_view::npos; ++i) {
        if (kGlyphs[set][(i / kColumns * kCharacters[set].size() + number) * (kColumns + 1) +
                         i % kColumns] == '#')
          rule_line(image, x + i % kColumns * dot_, y + i / kColumns * dot_, dot_, dot_);
      }
    }
    x += width(1);
  }
}

void rule_line(Image& image, int x, int y, int width, int height) {
  for (int row = std::max(y, 0); row < std::min(y + height, image.height); ++row) {
    for (int column = std::max(x, 0); column < std::min(x + width, image.width); ++column)
      image.pixels[static_cast<std::size_t>(row) * image.width + column] = Image::kText;
  }
}

}  // namespace hashlife
