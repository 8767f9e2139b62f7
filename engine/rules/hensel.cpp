#include "engine/rules/hensel.h"

#include <algorithm>
#include <array>

#include "engine/rules/transition.h"

namespace hashlife::hensel {
namespace {

// A ring has a bit for each neighbour, clockwise from the north, so a quarter turn is a rotation by
// two bits. kBlockBits gives the position of each of those bits in a BlockRule's block.
enum Ring : unsigned { kN = 1, kNE = 2, kE = 4, kSE = 8, kS = 16, kSW = 32, kW = 64, kNW = 128 };
constexpr std::array<unsigned, 8> kBlockBits = {7, 6, 3, 0, 1, 2, 5, 8};

constexpr std::array<std::string_view, 5> kLetters = {"", "ce", "aceikn", "aceijknqry",
                                                      "aceijknqrtwyz"};

// One arrangement for each letter in kLetters. A count n above four uses the letters of 8 - n, and
// the example then shows its dead neighbours.
constexpr std::array<std::array<unsigned, 13>, 5> kExamples = {{
    {},
    {kNE, kN},
    {kN | kNE, kNE | kSE, kN | kE, kN | kS, kN | kSE, kNE | kSW},
    {kN | kNE | kE, kNE | kSE | kSW, kN | kE | kS, kNW | kN | kNE, kN | kNE | kW, kN | kE | kSW,
     kN | kNE | kSE, kN | kNE | kSW, kN | kNE | kS, kN | kSE | kSW},
    {kN | kNE | kE | kSE, kNE | kSE | kSW | kNW, kN | kE | kS | kW, kN | kNE | kSE | kS,
     kN | kNE | kS | kW, kN | kNE | kSE | kW, kNW | kN | kNE | kSE, kN | kNE | kE | kSW,
     kN | kNE | kE | kS, kNW | kN | kNE | kS, kN | kNE | kSW | kW, kN | kNE | kSE | kSW,
     kN | kNE | kS | kSW},
}};

// Gives each example's letter to all eight of its rotations and reflections.
constexpr std::array<char, 512> kLetterOfBlock = [] {
  std::array<char, 512> table{};
  for (std::size_t count = 1; count < kLetters.size(); ++count) {
    for (std::size_t i = 0; i < kLetters[count].size(); ++i) {
      for (unsigned symmetry = 0; symmetry < 8; ++symmetry) {
        unsigned block = 0;
        for (unsigned at = 0; at < 8; ++at) {
          const unsigned image = ((symmetry % 2 == 0 ? at : 8 - at) + symmetry / 2 * 2) % 8;
          block |= (kExamples[count][i] >> at & 1) << kBlockBits[image];
        }
        table[block] = kLetters[count][i];
        if (count < 4) table[block ^ BlockRule::kMoore] = kLetters[count][i];
      }
    }
  }
  return table;
}();

}  // namespace

std::string_view letters(int count) { return kLetters[std::min(count, 8 - count)]; }

char letter_of(unsigned neighbours) { return kLetterOfBlock[neighbours]; }

}  // namespace hashlife::hensel
