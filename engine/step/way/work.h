#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>

#include "engine/step/way/axis.h"

namespace hashlife {

// What the recursion has done. The driver decides from these counts, and never from the clock.
struct Work {
  // Those that the memo could not answer, and how many of them were base cases. A dear base case
  // counts as several of the first.
  std::uint64_t squares = 0;
  std::uint64_t base_cases = 0;
  // Those that were computed in layers, and how many of them had two that were stepped apart.
  std::uint64_t layered = 0;
  std::uint64_t parted = 0;
  // An estimate of those that held only ships passing each other along each axis.
  std::array<std::uint64_t, kAxes.size()> passing{};

  friend Work operator+(const Work& a, const Work& b) { return each(a, b, std::plus()); }
  friend Work operator-(const Work& a, const Work& b) { return each(a, b, std::minus()); }

 private:
  template <typename Operation>
  static Work each(Work a, const Work& b, Operation operation) {
    a.squares = operation(a.squares, b.squares);
    a.base_cases = operation(a.base_cases, b.base_cases);
    a.layered = operation(a.layered, b.layered);
    a.parted = operation(a.parted, b.parted);
    std::ranges::transform(a.passing, b.passing, a.passing.begin(), operation);
    return a;
  }
};

}  // namespace hashlife
