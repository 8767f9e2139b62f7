#include "engine/kernels/circuit.h"

#include <bit>

namespace hashlife {
namespace {

using Lives = std::bitset<512>;

constexpr unsigned kEastBit = 0b000'001'000;

bool depends_only_on(const Lives& lives, unsigned neighbours) {
  for (unsigned block = 0; block <= BlockRule::kFull; ++block) {
    if (lives[block] != lives[block & (neighbours | BlockRule::kCentre)]) return false;
  }
  return true;
}

// A mask with bit n set if some block with this centre and n live neighbours is live next. It
// describes the rule fully only if the rule is totalistic, which the caller checks.
unsigned counts_of(const Lives& lives, unsigned centre) {
  unsigned counts = 0;
  for (unsigned block = 0; block <= BlockRule::kFull; ++block) {
    if ((block & BlockRule::kCentre) != centre || !lives[block]) continue;
    counts |= 1U << std::popcount(block & BlockRule::kMoore);
  }
  return counts;
}

}  // namespace

Circuit::Circuit(const Lives& lives) {
  const unsigned birth = counts_of(lives, 0);
  const unsigned survival = counts_of(lives, BlockRule::kCentre);
  if (lives == BlockRule::totalistic(birth, survival).lives) {
    kind = birth == 0b1000 && survival == 0b1100 ? Kind::kLife : Kind::kTotalistic;
  } else if (depends_only_on(lives, BlockRule::kVonNeumann)) {
    kind = Kind::kVonNeumann;
  } else {
    kind = depends_only_on(lives, BlockRule::kHexagonal) ? Kind::kHexagonal : Kind::kMoore;
  }

  for (unsigned index = 0; index < terms.size(); ++index) {
    if (kind <= Kind::kTotalistic) {
      terms[index] = index <= 9 ? (birth >> index & 1U) | (survival << 1U >> index & 1U) << 1 : 0;
      continue;
    }
    unsigned block = 0;
    for (unsigned i = 0; i < kVariables.size(); ++i) block |= (index >> i & 1) << kVariables[i];
    for (unsigned row = 0; row < 4; ++row) {
      terms[index] |= lives[block | row % 2 * BlockRule::kCentre | row / 2 * kEastBit] << row;
    }
  }
  // So far terms[i] is the rule's value when the variables are the bits of i. This Moebius
  // transform turns it into the coefficient of the product of the variables whose bits are set in
  // i.
  for (unsigned bit = 1; bit < terms.size(); bit *= 2) {
    for (unsigned index = 0; index < terms.size(); ++index) {
      if ((index & bit) != 0) terms[index] ^= terms[index ^ bit];
    }
  }
}

std::array<Circuit, 2> circuits_for(const BlockRule& rule) {
  const bool live = rule.lives[0];
  if (live && !rule.lives[BlockRule::kFull]) {
    return {Circuit(rule.against_backgrounds(false, true).lives),
            Circuit(rule.against_backgrounds(true, false).lives)};
  }
  const Circuit always(rule.against_backgrounds(live, live).lives);
  return {always, always};
}

}  // namespace hashlife
