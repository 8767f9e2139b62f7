#pragma once

#include <cstdint>

namespace hashlife {

// An integer modulo the prime p = 2^127 - 2721, in which digests are computed. Moving a cell by 2^k
// multiplies its term by a base to the power 2^k. (p - 1) / 2 is prime too, so those factors do not
// repeat after a few values of k, as they would modulo 2^127 - 1.
class Residue {
 public:
  constexpr Residue() = default;
  constexpr Residue(std::uint64_t high, std::uint64_t low) : value_(Wide{high} << 64 | low) {}

  [[nodiscard]] std::uint64_t high() const { return static_cast<std::uint64_t>(value_ >> 64); }
  [[nodiscard]] std::uint64_t low() const { return static_cast<std::uint64_t>(value_); }

  friend Residue operator+(Residue a, Residue b) { return reduced(a.value_ + b.value_); }

  friend Residue operator-(Residue a, Residue b) {
    return reduced(a.value_ + (kTop - kGap - b.value_));
  }
  friend bool operator==(Residue, Residue) = default;

  [[nodiscard]] Residue power(__uint128_t exponent) const {
    Residue product(0, 1);
    for (Residue base = *this; exponent != 0; exponent /= 2, base = base * base)
      product = exponent % 2 != 0 ? product * base : product;
    return product;
  }
  // The multiplicative inverse, which by Fermat's little theorem is the value to the power p - 2.
  [[nodiscard]] Residue inverse() const { return power(kTop - kGap - 2); }

  friend Residue operator*(Residue a, Residue b) {
    const Wide bottom = Wide{a.low()} * b.low();
    const Wide middle = Wide{a.low()} * b.high() + Wide{a.high()} * b.low() + (bottom >> 64);
    const Wide top = Wide{a.high()} * b.high() + (middle >> 64);
    // The product has four words. Modulo p, 2^128 equals 2 * kGap, so the upper two words are
    // multiplied by that and added to the lower two. What then reaches 2^127 is folded in likewise.
    const Wide word0 = Wide{word(top)} * (Wide{2} * kGap) + word(bottom);
    const Wide word1 = (top >> 64) * (Wide{2} * kGap) + word(middle) + (word0 >> 64);
    const Wide below = (word1 << 64 | word(word0)) & (kTop - 1);
    return reduced(below + (word1 >> 63) * kGap);
  }

 private:
  using Wide = __uint128_t;
  static constexpr std::uint64_t kGap = 2721;
  static constexpr Wide kTop = Wide{1} << 127;

  static std::uint64_t word(Wide value) { return static_cast<std::uint64_t>(value); }

  // Reduces a value below 2p, by subtracting p if it is at least p. That holds exactly when adding
  // kGap carries into bit 127. A branch is avoided, as it could not be predicted.
  static Residue reduced(Wide value) {
    const std::uint64_t over = word((value + kGap) >> 127);
    Residue residue;
    residue.value_ = (value + Wide{over * kGap}) & (kTop - 1);
    return residue;
  }

  Wide value_ = 0;
};

}  // namespace hashlife
