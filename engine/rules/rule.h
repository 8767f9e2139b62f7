#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace hashlife {

// A two-state rule on the eight neighbours. Bit n of a mask stands for n live neighbours.
struct Rule {
  std::uint16_t birth = 1 << 3;
  std::uint16_t survival = 1 << 2 | 1 << 3;

  // Takes B3/S23, b3s23, S23/B3, 23/3 and a few names. Throws Failure::kFile, naming the cause, for
  // text that is no rule and for rules that the engine lacks.
  static Rule parse(std::string_view text);

  // The canonical form: B3/S23.
  [[nodiscard]] std::string str() const;

  friend bool operator==(const Rule&, const Rule&) = default;
};

}  // namespace hashlife
