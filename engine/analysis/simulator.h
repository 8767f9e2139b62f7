#pragma once

#include <exception>
#include <optional>
#include <vector>

#include "engine/step/driver.h"
#include "engine/step/periods/motion.h"
#include "engine/tree/cell_counter.h"

namespace hashlife {

// Runs the experiments of one analysis, and counts their cost. Time goes in ticks: a generation, or
// two under a blinking background, so that equal cells always have equal futures.
class Simulator {
 public:
  struct OutOfEffort : std::exception {};

  Simulator(Driver& driver, CellCounter& counter, const Kernel& kernel)
      : driver_(&driver), counter_(&counter), kernel_(kernel), cost_at_start_(driver.cost()) {}

  // Another that runs `rule`, and counts its cost apart.
  [[nodiscard]] Simulator under(const Rule& rule) const {
    return {*driver_, *counter_, Kernel(rule)};
  }

  [[nodiscard]] const Rule& rule() const { return kernel_.rule(); }
  [[nodiscard]] int tick() const { return kernel_.blinks() ? 2 : 1; }
  // How far a cell sees in a tick.
  [[nodiscard]] int range() const { return rule().range() * tick(); }

  // For a rule of two states: the turns under which a pattern stays the same object.
  const std::vector<Symmetry>& symmetries();
  // Whether the north-eastern and south-western cells are further off than the other neighbours.
  bool hexagonal() { return !std::ranges::all_of(symmetries(), &Symmetry::rigid); }

  // In squares, from the start. Past it, experiments throw OutOfEffort.
  void allow(std::optional<double> effort) { effort_ = effort; }
  void charge(double squares);
  [[nodiscard]] double spent() const { return driver_->cost() - cost_at_start_ + charged_; }

  Tree advance(const Tree& tree, const BigInt& ticks) { return run(tree, ticks * tick()); }
  Tree run(const Tree& tree, const BigInt& generations);
  BigInt population(const Tree& tree);
  // The digest's sum about the cell (far, far), so that it tells where the cells are too.
  Residue terms(const Tree& tree, const BigInt& far);

  // Its fingerprints heed the place along any side that the grid bounds. With a window they are of
  // the cells in it, which must not move.
  PeriodSearch search_from(const Tree& tree, std::optional<Rect> fixed_window = std::nullopt);
  std::optional<std::int64_t> step(PeriodSearch& search);

  // The move after that many ticks, if the cells repeat then.
  std::optional<Displacement> repeats_after(const Tree& tree, std::int64_t ticks);
  // Nothing unless the cells repeat after `multiple`. Its envelope is not set.
  std::optional<Motion> least_period(const Tree& tree, std::int64_t multiple);

 private:
  Driver* driver_;
  CellCounter* counter_;
  Kernel kernel_;
  double cost_at_start_;
  double charged_ = 0;
  std::optional<double> effort_;
  std::vector<Symmetry> symmetries_;
};

// Equal cells in the same place.
inline bool same_cells(const Tree& a, const Tree& b) {
  return a.empty() ? b.empty() : displacement(a, b) == Displacement();
}

// The least divisor of `multiple` that passes a test which all multiples of that divisor pass.
std::int64_t least_divisor(std::int64_t multiple, absl::FunctionRef<bool(std::int64_t)> passes);

}  // namespace hashlife
