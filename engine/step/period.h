#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <optional>
#include <string>

#include "engine/core/hash_map.h"
#include "engine/tree/census.h"
#include "engine/tree/tree.h"

namespace hashlife {

using Advance = absl::FunctionRef<Tree(const Tree&, std::int64_t generations)>;

// Looks for a number of generations after which a pattern repeats, perhaps elsewhere, by baby steps
// and giant steps: it digests the first m generations, then every m-th, and doubles m as it goes.
// A period p takes about 3 * sqrt(p) steps.
class PeriodSearch {
 public:
  explicit PeriodSearch(const Tree& start);

  // Takes one more step. What it returns is a multiple of the period unless digests have collided.
  std::optional<std::int64_t> step(Advance advance);

 private:
  struct Walker {
    Tree tree;
    std::int64_t generation = 0;
  };
  std::uint64_t fingerprint(const Tree& tree);

  Census census_;
  HashMap<std::uint64_t, std::int64_t> babies_;
  Walker baby_;
  Walker giant_;
  std::int64_t stride_ = 8;
  std::int64_t giant_steps_ = 0;
};

struct Displacement {
  BigInt dx;
  BigInt dy;
};

// How far `before` must move to be `after`, if it can. Compares the cells themselves.
std::optional<Displacement> displacement(const Tree& before, const Tree& after);

}  // namespace hashlife
