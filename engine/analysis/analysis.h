#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/bigint.h"

namespace hashlife {

// What a pattern is. docs/analyze.md defines each kind and field.
struct Analysis {
  enum class Kind : std::uint8_t {
    kEmpty,
    kStillLife,
    kOscillator,
    kSpaceship,
    kSettles,
    kDies,
    kGun,
    kGrowth,
    kUnknown
  };

  struct Count {
    std::string apgcode;
    std::string name;  // Empty unless it is a common object of Life.
    std::int64_t count = 0;
  };

  [[nodiscard]] const char* kind_name() const;
  // The speed as people write it, such as "c/4 diagonal" or "(23,5)c/79". Returns nothing unless
  // the whole pattern moves.
  [[nodiscard]] std::optional<std::string> speed() const;
  // "linear" or "quadratic".
  [[nodiscard]] std::optional<std::string> growth() const;

  Kind kind = Kind::kUnknown;
  std::string rule;
  std::optional<BigInt> period;
  std::optional<BigInt> dx;
  std::optional<BigInt> dy;
  std::optional<BigInt> settles_at;
  std::optional<BigInt> population;
  std::optional<std::string> apgcode;
  // The objects and their counts, commonest first. For a gun, those that it fires in each period.
  std::vector<Count> census;
  // How the population grows: 1 for linearly, and 2 for quadratically.
  std::optional<int> degree;
  // The last generation looked at, where the answer rests on evidence and not on proof.
  std::optional<BigInt> looked_until;
};

// The order of a census: commonest first, and then by apgcode.
inline bool commoner(const Analysis::Count& one, const Analysis::Count& other) {
  return one.count != other.count ? one.count > other.count : one.apgcode < other.apgcode;
}

// How far an analysis goes.
struct Inquiry {
  // The generation to look on to. Without one, it looks for as long as its effort lasts.
  std::optional<BigInt> until;
  // That effort, as a share of the usual one, which is some seconds.
  double effort = 1;
  // A small pattern that settles in fewer generations than this may get only its census, with the
  // kind kSettles. That saves the time for finding the exact generation.
  std::int64_t least_timed_lifespan = 0;
};

}  // namespace hashlife
