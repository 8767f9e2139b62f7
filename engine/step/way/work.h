#pragma once

#include <cstdint>
#include <optional>

namespace hashlife {

// What a way of stepping has done. The policy decides from these counts, and never from the clock.
struct Work {
  // The time for all of it, in the units of costs.h.
  double cost = 0;
  // The squares that were computed because the memo lacked them, and how many were base cases. A
  // base case that is dear counts as several squares.
  std::uint64_t squares = 0;
  std::uint64_t base_cases = 0;
  // The squares that StreamLife computed, and how many of those had two layers that it stepped
  // apart.
  std::uint64_t layered = 0;
  std::uint64_t parted = 0;

  Work& operator+=(const Work& more) {
    cost += more.cost;
    squares += more.squares;
    base_cases += more.base_cases;
    layered += more.layered;
    parted += more.parted;
    return *this;
  }
};

// What one round of dense tiles has done.
struct TileRound {
  double cost = 0;
  // The places that have a tile, whether it was stepped or not.
  double sites = 0;
  // An estimate of what hashing would have spent, from the windows in the stepped tiles that were
  // never seen before. A memo could not save those. Lists of cells have no such estimate.
  std::optional<double> novel_cost;
};

}  // namespace hashlife
