#pragma once

#include <map>

#include "engine/api/universe.h"

namespace hashlife::cli {

// Some generations of one run, from which any later one can be reached. They lie closer together
// around the one that was added last, so that stepping back is quick.
class Snapshots {
 public:
  void start_from(const Pattern& pattern) { kept_ = {{pattern.generation(), pattern}}; }
  [[nodiscard]] const Pattern& first() const { return kept_.begin()->second; }
  // The generation must not be before the first's.
  [[nodiscard]] Pattern latest_by(const BigInt& generation) const {
    return std::prev(kept_.upper_bound(generation))->second;
  }
  // Frees all but the first. False if there was no other.
  bool forget() {
    const bool any = kept_.size() > 1;
    kept_.erase(std::next(kept_.begin()), kept_.end());
    return any;
  }

  void add(const Pattern& pattern) {
    constexpr std::size_t kMost = 16;
    kept_.emplace(pattern.generation(), pattern);
    if (kept_.size() <= kMost) return;
    // The one to drop leaves the smallest gap for its distance.
    const auto worth = [&](auto one) {
      const BigInt distance = abs(one->first - pattern.generation());
      return ((std::next(one)->first - std::prev(one)->first) << 16) / (distance + 1);
    };
    auto least = std::next(kept_.begin());
    for (auto one = least; std::next(one) != kept_.end(); ++one)
      least = worth(one) < worth(least) ? one : least;
    kept_.erase(least);
  }

 private:
  std::map<BigInt, Pattern> kept_;
};

}  // namespace hashlife::cli
