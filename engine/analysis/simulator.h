#pragma once

#include <exception>
#include <optional>
#include <vector>

#include "engine/analysis/shapes.h"
#include "engine/step/driver.h"
#include "engine/step/periods/parts.h"

namespace hashlife {

// Runs the experiments of analyses under one rule, and counts their cost. Time goes in ticks: a
// generation, or two under a blinking background, so that equal cells always have equal futures.
class Simulator {
 public:
  struct OutOfEffort : std::exception {};

  Simulator(Driver& driver, Store& store, const Kernel& kernel)
      : driver_(&driver),
        store_(&store),
        kernel_(kernel),
        cost_at_start_(driver.work().cost),
        shapes_(store.budget()),
        stop_check_(store.control()) {}

  // Call this before each analysis but the first, and after any that may have left much behind.
  void reset();

  // Another that runs `rule`, and counts its cost apart.
  [[nodiscard]] Simulator under(const Rule& rule) const {
    return {*driver_, *store_, Kernel(rule)};
  }

  [[nodiscard]] Store& store() const { return *store_; }
  [[nodiscard]] const Kernel& kernel() const { return kernel_; }
  [[nodiscard]] const Rule& rule() const { return kernel_.rule(); }
  [[nodiscard]] int tick() const { return kernel_.blinks() ? 2 : 1; }
  // How far a cell sees in a tick.
  [[nodiscard]] int range() const { return rule().range() * tick(); }

  // For a rule of two states: the turns under which a pattern stays the same object.
  const std::vector<Symmetry>& symmetries();
  // Whether the north-eastern and south-western cells are further off than the other neighbours.
  bool hexagonal();

  // Sets the most that may be spent in all, in cost units. Past it, experiments throw OutOfEffort.
  void allow(std::optional<double> effort) { effort_ = effort; }
  void charge(double cost);
  [[nodiscard]] double spent() const { return driver_->work().cost - cost_at_start_ + charged_; }

  Tree advance(const Tree& tree, const BigInt& ticks) { return run(tree, ticks * tick()); }
  // The same as a function, for the code in step/periods.
  auto advancer() {
    return [this](const Tree& tree, std::int64_t ticks) { return advance(tree, ticks); };
  }
  Tree run(const Tree& tree, const BigInt& generations);
  // For a bitwise kernel: tiles that a SmallRun has to itself.
  TileField& field();
  // On the endless plane.
  CellList advance(const CellList& cells, std::int64_t ticks);

  [[nodiscard]] Tree tree_of(const CellList& cells) const {
    return hashlife::tree_of(*store_, cells, rule().leaf_level());
  }
  const Shape* shape_of(const CellList& cells, std::int64_t scale) {
    return shapes_.shape_of(*this, cells, scale);
  }
  ShapeCache& shapes() { return shapes_; }
  BigInt population(const Tree& tree);
  // The digest's sum about the cell (far, far), so that it tells where the cells are too.
  Residue terms(const Tree& tree, const BigInt& far);

  // A search for the period of a pattern, which may move only along unbounded sides. With a window,
  // it is for the period of the cells within that, which must not move.
  PeriodSearch search_from(const Tree& tree, std::optional<Rect> fixed_window = std::nullopt);

  // The move after that many ticks, if the cells repeat then.
  std::optional<Displacement> repeats_after(const Tree& tree, std::int64_t ticks);
  // Nothing unless the cells repeat after `multiple`. Its envelope is not set.
  std::optional<Motion> least_period(const Tree& tree, std::int64_t multiple);

 private:
  Driver* driver_;
  Store* store_;
  Kernel kernel_;
  double cost_at_start_;
  double charged_ = 0;
  std::optional<double> effort_;
  std::vector<Symmetry> symmetries_;
  std::optional<bool> hexagonal_;
  ShapeCache shapes_;
  StopCheck stop_check_;
  // Setting these up would take longer than most of their jobs.
  std::optional<TileField> field_;
  std::optional<TileField> field_for_lists_;
};

// The least divisor of `multiple` that passes a test which all multiples of that divisor pass.
std::int64_t least_divisor(std::int64_t multiple, absl::FunctionRef<bool(std::int64_t)> passes);

}  // namespace hashlife
