#pragma once

#include <optional>
#include <string>

#include "engine/step/driver.h"
#include "engine/tree/cell_counter.h"

namespace hashlife {

// Runs a pattern on a bounded grid, in whichever of two ways is cheaper at the time:
//
//   - as a FlatGrid, which costs the same for every generation;
//   - as a tree on the endless plane, with copies of what lies beyond the edges, cropped
//   afterwards.
//     That takes any size of grid. It goes far in one step on a torus, or away from the edges.
//
// Both watch for a state that returns, by Brent's method, and then skip all whole periods.
class BoundedRun {
 public:
  BoundedRun(Driver& driver, CellCounter& counter, const Waypoints& waypoints)
      : driver_(&driver), counter_(&counter), waypoints_(&waypoints) {}

  // The tree's cells must lie within the kernel's grid.
  Tree advance(Tree tree, const Kernel& kernel, const BigInt& generations);

 private:
  // An earlier state, which is renewed after twice as many steps each time.
  struct Landmark {
    // True when it is time for a new one.
    bool step(const BigInt& length) {
      age += length;
      if (++steps < patience) return false;
      *this = {.patience = 2 * patience};
      return true;
    }

    BigInt age;
    std::uint64_t steps = 0;
    std::uint64_t patience = 1;
  };

  [[nodiscard]] bool is_crowded(const Tree& tree) const;
  void run_flat(Tree& tree, double generation_cost, double allowance);
  void run_tree(Tree& tree, std::optional<double> flat_cost, double allowance);
  bool run_halves(Tree& tree, const BigInt& step);
  BigInt step_tree(Tree& tree, const Rect& box, const BigInt& wanted);
  [[nodiscard]] Tree with_surroundings(const Tree& tree, const Rect& box, std::int64_t depth) const;
  [[nodiscard]] Tree within_grid(const Tree& tree) const;
  bool skip_periods(Tree& tree, const Tree& earlier, const BigInt& period);
  void pass(const BigInt& generations);

  Driver* driver_;
  CellCounter* counter_;
  const Waypoints* waypoints_;
  Kernel kernel_{Rule()};  // For the generation reached.
  Grid grid_;
  BigInt left_;
};

// On whatever grid the kernel's rule has.
Tree advance_on_grid(Driver& driver, CellCounter& counter, const Tree& tree, const Kernel& kernel,
                     const BigInt& generations, const Waypoints& waypoints);

}  // namespace hashlife
