#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/bigint.h"
#include "engine/core/rect.h"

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

  enum class Engine : std::uint8_t { kPuffer, kRake, kBreeder };

  // Over one period of an oscillator or a spaceship.
  struct Cycle {
    BigInt min_population;
    BigInt max_population;
    double heat = 0;  // The mean number of cells that change in a generation.
    // For an oscillator: the cells that ever change, and the others that are not empty.
    std::optional<BigInt> rotor;
    std::optional<BigInt> stator;
  };

  struct Count {
    std::string apgcode;
    std::string name;  // Empty unless it is a common object of Life.
    std::int64_t count = 0;
  };

  [[nodiscard]] const char* kind_name() const;
  // The speed as people write it, such as "c/4 diagonal" or "(23,5)c/79". Returns nothing unless
  // the whole pattern moves, or its engine does.
  [[nodiscard]] std::optional<std::string> speed() const;
  // "puffer", "rake" or "breeder".
  [[nodiscard]] std::optional<std::string> engine_name() const;
  // The rotor's share of the rotor and the stator.
  [[nodiscard]] std::optional<double> volatility() const;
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
  // The objects and their counts, commonest first. For a gun, a puffer or a rake, those that it
  // gives off in each of its periods.
  std::vector<Count> census;
  // How the population grows: 1 for linearly, and 2 for quadratically.
  std::optional<int> degree;
  // The last generation looked at, where the answer rests on evidence and not on proof.
  std::optional<BigInt> looked_until;
  // For growth: what its engines make, and the period and speed of the largest and those as fast. A
  // gun has the period of its streams.
  std::optional<Engine> engine;
  std::optional<BigInt> engine_period;
  std::optional<std::string> engine_speed;
  // For a gun or growth: the first generation from which all the cells move evenly.
  std::optional<BigInt> regular_from;
  std::optional<Cycle> cycle;
};

// One of the things that a pattern is made of at some generation.
struct Object {
  // "N", "NE" and so on for a spaceship, where north is up. An oblique one gets the diagonal of its
  // quadrant.
  [[nodiscard]] std::optional<std::string> direction() const;

  Rect box;
  // The rest are set only if it repeats when alone.
  std::optional<std::int64_t> period;
  std::int64_t dx = 0;
  std::int64_t dy = 0;
  // Under two states: its code, its name if it is common in Life, and the generations since it last
  // had the shape of that code.
  std::string apgcode;
  std::string name;
  std::optional<std::int64_t> phase;
};

// The speed of a move in a period, as Analysis::speed() gives it.
std::string speed_text(const BigInt& dx, const BigInt& dy, const BigInt& period);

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
