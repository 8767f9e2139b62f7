#include "engine/analysis/settled.h"

#include "engine/analysis/ash.h"

namespace hashlife {
namespace {

// In ticks. Unlike taking apart, this works on a bounded grid, and for any size and place.
std::optional<std::int64_t> whole_period(Simulator& sim, const Tree& tree, double allowance) {
  // What stands still or blinks is found whatever the allowance.
  if (sim.repeats_after(tree, 2)) return 2;
  sim.allow(sim.spent() + allowance);
  try {
    PeriodSearch search = sim.search_from(tree);
    std::optional<PeriodSearch::Repeat> repeat;
    while (!repeat) repeat = search.step(sim.advancer());
    if (sim.repeats_after(tree, repeat->period)) return repeat->period;
  } catch (const Simulator::OutOfEffort&) {
    // It has found none.
  }
  return std::nullopt;
}

// It begins with short periods and narrow gaps.
std::optional<Ash> ash_of(Simulator& sim, const Tree& tree, double allowance) {
  // Collections of oscillators take from 30 to 150 units for each cell.
  constexpr double kLeastCostPerCell = 32;
  constexpr std::int64_t kFirstScale = 16;
  constexpr std::int64_t kLastScale = 1024;
  if (sim.rule().grid().bounded() ||
      sim.population(tree).approximately() * kLeastCostPerCell > allowance)
    return std::nullopt;
  sim.allow(sim.spent() + allowance);
  Ash ash(sim);
  try {
    for (std::int64_t scale = kFirstScale; !ash.take_apart(tree, scale, true); scale *= 4) {
      if (ash.calm() > 0 || scale == kLastScale) return std::nullopt;
    }
  } catch (const Simulator::OutOfEffort&) {
    return std::nullopt;
  }
  return ash;
}

}  // namespace

std::vector<PeriodicPart> periodic_objects(Simulator& sim, const Tree& tree, double allowance) {
  std::optional<Ash> ash = ash_of(sim, tree, allowance);
  if (!ash) return {};
  std::vector<PeriodicPart> parts = ash->parts();
  for (PeriodicPart& part : parts) part.motion.period *= sim.tick();
  return parts;
}

std::optional<BigInt> population_period(Simulator& sim, const Tree& tree, double allowance) {
  if (const auto ticks = whole_period(sim, tree, allowance / 2)) return *ticks * sim.tick();
  if (const auto ash = ash_of(sim, tree, allowance / 2)) return ash->period() * sim.tick();
  return std::nullopt;
}

}  // namespace hashlife
