#pragma once

#include <memory>
#include <new>
#include <optional>

#include "engine/analysis/simulator.h"
#include "engine/api/universe.h"
#include "engine/formats/pattern_file.h"
#include "engine/step/driver.h"

// What lies behind Universe and Pattern. It is for this folder and for engine/jobs, not for users.
namespace hashlife {

// The system can refuse memory that the budget allowed. This turns that into our own Error.
template <typename Action>
auto guarded(Action action) {
  try {
    return action();
  } catch (const std::bad_alloc&) {
    Budget::exhausted();
  }
}

struct Universe::Engine {
  explicit Engine(const Settings& settings);

  template <typename Action>
  auto with_second_try(Action action) {
    return guarded([&] { return store.with_second_try(action); });
  }

  void start_on_another_pattern();
  // Calls the action with a simulator for a pattern at that generation.
  template <typename Action>
  auto with_simulator(const Rule& rule, const BigInt& generation, Action action) {
    return guarded([&] {
      Simulator& sim = simulator_for(rule, generation);
      // The tables of a rule file may be large.
      const absl::Cleanup tidy = [&] { rule.cell_by_cell() ? simulator.reset() : sim.reset(); };
      return action(sim);
    });
  }
  Simulator& simulator_for(const Rule& rule, const BigInt& generation);
  std::vector<std::int64_t> population_curve(const Tree& tree, const Kernel& kernel,
                                             std::size_t length) {
    return guarded([&] { return driver.population_curve(tree, kernel, length); });
  }
  // As TakeApart.
  std::vector<PeriodicPart> take_apart(const Tree& tree, const Kernel& kernel, double allowance);

  Control never_stops;
  Budget budget;
  Store store;

  Driver driver;
  std::function<void(const std::string&)> remark;
  // That of the last analysis, which knows the shapes that it has met.
  std::optional<Simulator> simulator;
  std::size_t patterns_since_sweep = 0;
  std::size_t bytes_after_sweep = 0;
};

struct Pattern::State {
  static const State& of(const Pattern& pattern) { return *pattern.state_; }
  static Pattern read(const Universe& universe, absl::FunctionRef<PatternFile(Store&)> reader);

  // A pattern of the same universe.
  [[nodiscard]] Pattern with(PatternFile other) const {
    return Pattern(std::make_shared<State>(State{engine, std::move(other), {}}));
  }
  [[nodiscard]] Kernel kernel() const { return Kernel(file.rule).after(file.generation); }
  [[nodiscard]] BigInt population() const;
  void write(const std::string& path, Purpose purpose) const;

  std::shared_ptr<Universe::Engine> engine;
  PatternFile file;
  mutable std::optional<std::optional<Rect>> box;  // Set when first asked for.
};

}  // namespace hashlife
