#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <functional>
#include <optional>

#include "engine/core/hash_map.h"
#include "engine/tree/cell_counter.h"
#include "engine/tree/tree.h"

namespace hashlife {

using Advance = absl::FunctionRef<Tree(const Tree&, std::int64_t generations)>;

// Equal for equal cells, wherever they lie.
std::uint64_t shape_print(CellCounter& counter, const Tree& tree);
// The same for cells that must not have moved along x, or along y.
std::uint64_t place_print(CellCounter& counter, const Tree& tree, bool fixed_x, bool fixed_y);

// Looks for a number of generations after which a pattern repeats, by baby steps and giant steps:
// it takes fingerprints of the first m generations, then of every m-th, and doubles m as it goes. A
// period p takes about 3 * sqrt(p) steps.
class PeriodSearch {
 public:
  using Fingerprint = std::function<std::uint64_t(const Tree&)>;
  struct Walker {
    Tree tree;
    std::int64_t generation = 0;
  };

  PeriodSearch(const Tree& start, Fingerprint fingerprint);

  // Takes one more step. What it returns is a multiple of the period unless fingerprints have
  // collided. The pattern repeats from furthest() on, and perhaps not from its start.
  std::optional<std::int64_t> step(Advance advance);

  [[nodiscard]] const Walker& furthest() const {
    return giant_.generation > baby_.generation ? giant_ : baby_;
  }

 private:
  Fingerprint fingerprint_;
  HashMap<std::uint64_t, std::int64_t> babies_;
  Walker baby_;
  Walker giant_;
  std::int64_t stride_ = 8;
  std::int64_t giant_steps_ = 0;
};

struct Displacement {
  BigInt dx;
  BigInt dy;

  friend bool operator==(const Displacement&, const Displacement&) = default;
};

// How far `before` must move to be `after`, if it can. Compares the cells themselves.
std::optional<Displacement> displacement(const Tree& before, const Tree& after);

}  // namespace hashlife
