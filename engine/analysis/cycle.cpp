#include "engine/analysis/cycle.h"

#include <algorithm>

#include "engine/tree/packing.h"

namespace hashlife {
namespace {

// A mask of the cells whose states differ.
Tree changed_cells(const Tree& before, const Tree& after, int states) {
  if (states == 2) return combined(before, after, SetOperation::kSymmetricDifference);
  Tree changed(before.store());
  for (int bit = 1; bit < states; bit *= 2) {
    StateMap plane{};
    for (int state = 0; state < states; ++state) plane[state] = (state & bit) != 0 ? 1 : 0;
    changed = united(changed, changed_cells(with_states_mapped(before, plane, kLeafLevel),
                                            with_states_mapped(after, plane, kLeafLevel), 2));
  }
  return changed;
}

}  // namespace

std::optional<Analysis::Cycle> cycle_of(Simulator& sim, const Tree& start, std::int64_t period,
                                        bool moves) {
  constexpr std::int64_t kMostCellGenerations = std::int64_t{1} << 27;
  constexpr std::int64_t kCellsPerStep = 2048;
  const BigInt population = sim.population(start);
  if (sim.tick() != 1 || (population + kCellsPerStep) * period > kMostCellGenerations)
    return std::nullopt;
  Analysis::Cycle cycle = {population, population};
  Tree rotor(start.store());
  Tree now = start;
  for (std::int64_t tick = 0; tick < period; ++tick) {
    const Tree next = sim.advance(now, 1);
    const Tree changed = changed_cells(now, next, sim.rule().states());
    const BigInt cells = sim.population(next);
    cycle.min_population = std::min(cycle.min_population, cells);
    cycle.max_population = std::max(cycle.max_population, cells);
    cycle.heat += sim.population(changed).approximately();
    if (!moves) rotor = united(rotor, changed);
    now = next;
  }
  cycle.heat /= static_cast<double>(period);
  if (moves) return cycle;
  cycle.rotor = sim.population(rotor);
  cycle.stator = sim.population(combined(occupied(start), rotor, SetOperation::kDifference));
  return cycle;
}

}  // namespace hashlife
