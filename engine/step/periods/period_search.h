#pragma once

#include <functional>

#include "engine/core/hash_map.h"
#include "engine/tree/cell_counter.h"
#include "engine/tree/edit.h"

namespace hashlife {

// Runs a pattern for exactly that many generations.
using Advance = absl::FunctionRef<Tree(const Tree&, std::int64_t generations)>;

// What a pattern looks like, and where it is.
struct Sighting {
  std::uint64_t fingerprint = 0;
  Point place;
};

// Equal cells get equal fingerprints, but only in the same place along an axis that is fixed.
Sighting sighting_of(CellCounter& counter, const Tree& tree, bool fixed_x, bool fixed_y);

// Looks for a number of generations after which a pattern repeats, by baby steps and giant steps:
// it takes sightings of the first m generations, then of every m-th, and doubles m as it goes. A
// period p takes about 3 * sqrt(p) steps. Every search for a pattern that returns is one of these.
class PeriodSearch {
 public:
  using Look = std::function<Sighting(const Tree&)>;

  // A pattern at some generation, counted from the start of the search.
  struct Moment {
    Tree tree;
    std::int64_t generation = 0;
  };

  // The pattern at `later` looks as it did `period` generations before, but for `move`. Unless
  // fingerprints have collided, that is a multiple of its least period.
  struct Repeat {
    Moment later;
    std::int64_t period;
    Displacement move;
  };

  // What a later sighting is compared with. To find only returns to the start, it looks at every
  // generation.
  enum class Against : std::uint8_t { kBabySteps, kStart };

  PeriodSearch(const Tree& start, Look look, Against against = Against::kBabySteps);

  // Takes one more step.
  std::optional<Repeat> step(Advance advance);

  [[nodiscard]] const Moment& furthest() const {
    return giant_.generation > baby_.generation ? giant_ : baby_;
  }

 private:
  Look look_;
  HashMap<std::uint64_t, std::pair<std::int64_t, Sighting>>
      babies_;  // By fingerprint, each with its generation.
  Moment baby_;
  Moment giant_;
  std::int64_t stride_;
  std::int64_t giant_steps_ = 0;
};

}  // namespace hashlife
