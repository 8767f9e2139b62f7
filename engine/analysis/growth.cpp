#include "engine/analysis/growth.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "engine/analysis/objects.h"
#include "engine/analysis/recurrence.h"
#include "engine/tree/edit.h"

namespace hashlife {
namespace {

// The population, and then the box.
using Measures = std::array<BigInt, 5>;

Measures measures_of(Simulator& sim, const Tree& tree) {
  const Rect box = bounding_box(tree).value_or(Rect());
  return {sim.population(tree), box.x, box.y, box.width, box.height};
}

// The value `periods` after the first of three that lie a period apart.
BigInt extrapolated(const BigInt& first, const BigInt& second, const BigInt& third,
                    const BigInt& periods) {
  return first + (second - first) * periods +
         (third - second * 2 + first) * (periods * (periods - 1) >> 1);
}

// Returns the last tick that it tested, if all came true.
std::optional<BigInt> predict(
    Simulator& sim, GrowthTest& test, const BigInt& period,
    absl::FunctionRef<bool(const Tree&, const BigInt& periods)> comes_true) {
  Tree tree = test.tree;
  BigInt done;
  // An odd step keeps a longer period of 2^n from hiding.
  for (BigInt periods = 5; done * period < test.horizon; periods = periods * 4 + 1) {
    tree = sim.advance(tree, (periods - done) * period);
    if (!comes_true(tree, periods)) return std::nullopt;
    done = periods;
    test.held_until = std::max(test.held_until, done * period);
  }
  return done * period;
}

// The objects that reach into a window, whole. Nothing if they are too many to list.
std::optional<CellList> objects_touching(Simulator& sim, const Tree& tree, const Rect& window,
                                         int reach) {
  constexpr int kLargestShip = 64;
  const Tree near = cropped(tree, window.widened(kLargestShip * sim.range()));
  const BigInt population = sim.population(near);
  if (population > most_listed_cells(tree.store().budget())) return std::nullopt;
  sim.charge(population.approximately());
  CellList cells(tree.store().budget());
  for (const CellList& cluster : clusters_of(cells_of(near), reach, tree.store().control())) {
    if (overlap(box_of(cluster), window)) cells.insert(cells.end(), cluster.begin(), cluster.end());
  }
  std::ranges::sort(cells);
  return cells;
}

// What the window's objects, alone, have added to themselves after a period; empty if they changed.
Tree output_of(Simulator& sim, const Tree& tree, const Rect& window, std::int64_t period,
               int reach) {
  Store& store = tree.store();
  const auto before = objects_touching(sim, tree, window, reach);
  if (!before || before->empty()) return Tree(store);
  const Tree later = sim.advance(tree_of(store, *before, tree.leaf_level()), period);
  if (sim.population(later) > 4 * std::ssize(*before) + period) return Tree(store);
  const CellList after = cells_of(later);
  CellList added(store.budget());
  if (std::ranges::includes(after, *before))
    std::ranges::set_difference(after, *before, std::back_inserter(added));
  return tree_of(store, added, tree.leaf_level());
}

std::optional<std::int64_t> period_in(Simulator& sim, const GrowthTest& test, const Rect& window) {
  const Tree now = cropped(test.tree, window);
  const auto repeats = [&](std::int64_t ticks) {
    return same_cells(now, cropped(sim.advance(test.tree, ticks), window));
  };
  for (auto search = sim.search_from(test.tree, window);
       search.furthest().generation <= test.longest_period;) {
    const auto repeat = search.step(sim.advancer());
    if (repeat && !repeats(repeat->period)) break;
    if (repeat) return least_divisor(repeat->period, repeats);
  }
  return std::nullopt;
}

// The population may be quadratic, but the box only linear.
bool fits_period(std::span<const Measures> series, std::size_t period) {
  const auto value = [&](std::size_t periods, std::size_t i) -> const BigInt& {
    return series[periods * period][i];
  };
  for (std::size_t i = 1; i < Measures().size(); ++i) {
    if (value(2, i) - value(1, i) != value(1, i) - value(0, i)) return false;
  }
  return extrapolated(value(0, 0), value(1, 0), value(2, 0), 3) == value(3, 0);
}

// Nothing here comes back as it was, so this is no PeriodSearch: it fits polynomials. The period
// must fit from every starting point, and the series must hold it four times.
std::optional<std::size_t> least_fitting_period(std::span<const Measures> series) {
  // What broke one period mostly breaks the next, so each search goes on from there.
  std::size_t at = series.size();
  for (std::size_t period = 1; 4 * period <= series.size(); ++period) {
    const std::size_t starts = series.size() - 3 * period;
    at = std::min(at, starts - 1);
    for (std::size_t fitted = 1; fits_period(series.subspan(at), period); ++fitted) {
      if (fitted == starts) return period;
      at = (at == 0 ? starts : at) - 1;
    }
  }
  return std::nullopt;
}

// A move multiplies the digest's sum by a constant. So from period to period, the sum for fleets
// and trails that each move evenly follows a recurrence, whose order counts their velocities and
// phases. It shows what population and box cannot, such as a glider on its way between two mirrors.
std::optional<Recurrence> recurrence_of_cells(Simulator& sim, Tree tree, const BigInt& period,
                                              std::size_t periods_seen, const BigInt& far) {
  constexpr std::size_t kHighestOrder = 128;
  Recurrence cells;
  for (; !cells.confirmed() || cells.terms() < std::min(periods_seen, 2 * kHighestOrder);
       tree = sim.advance(tree, period)) {
    cells.add(sim.terms(tree, far));
    // The population must have been followed through the whole of the longest cycle.
    if (cells.order() >= std::min(periods_seen, kHighestOrder)) return std::nullopt;
  }
  return cells;
}

}  // namespace

std::optional<Analysis> as_gun(Simulator& sim, GrowthTest& test, const Rect& window) {
  if (!in_listing_range(window)) return std::nullopt;
  const auto period = period_in(sim, test, window);
  if (!period) return std::nullopt;
  // The ships of a dense stream are within sight of each other, but do not touch.
  for (const int reach : {2 * sim.range(), sim.range()}) {
    const Tree output = output_of(sim, test.tree, window, *period, reach);
    Ash ships(sim);
    if (output.empty() ||
        !ships.take_apart(sim.advance(output, 16 * *period), test.longest_period) ||
        ships.groups().empty() || std::ranges::any_of(ships.groups(), [](const PlacedShape& group) {
          return group.shape->motion.move == Displacement();
        })) {
      continue;
    }
    const BigInt cycle = lcm(*period, ships.period());
    const BigInt population = sim.population(test.tree);
    // Anything else that grows has left the window, and makes it more than a gun.
    BigInt gain;
    for (BigInt age; age < cycle; age += *period)
      gain += sim.population(sim.advance(output, age + 16 * *period));
    const Tree core = cropped(test.tree, window);
    const auto tested = predict(sim, test, cycle, [&](const Tree& tree, const BigInt& cycles) {
      return sim.population(tree) == population + gain * cycles &&
             same_cells(core, cropped(tree, window));
    });
    if (!tested) break;
    return Analysis{.kind = Analysis::Kind::kGun,
                    .period = *period,
                    .census = census_of(sim, ships),
                    .degree = 1,
                    .looked_until = tested};
  }
  return std::nullopt;
}

std::optional<Analysis> as_growth(Simulator& sim, GrowthTest& test) {
  constexpr std::int64_t kLongestSeries = std::int64_t{1} << 15;
  Vector<Measures> series(test.tree.store().budget());
  for (Tree tree = test.tree; std::ssize(series) < std::min(test.longest_period, kLongestSeries);
       tree = sim.advance(tree, 1)) {
    series.push_back(measures_of(sim, tree));
  }
  const auto fitting = least_fitting_period(series);
  if (!fitting) return std::nullopt;
  const std::size_t period = *fitting;
  const Measures& first = series[0];
  const Measures& second = series[period];
  const Measures& third = series[2 * period];
  const BigInt bend = third[0] - second[0] * 2 + first[0];
  if (bend < 0 || (bend == 0 && second[0] <= first[0])) return std::nullopt;
  const BigInt ticks = static_cast<std::int64_t>(period);
  const BigInt far = (test.horizon + ticks) << 16;
  const auto cells = recurrence_of_cells(sim, test.tree, ticks, series.size() / period, far);
  if (!cells) return std::nullopt;
  const auto tested = predict(sim, test, ticks, [&](const Tree& tree, const BigInt& periods) {
    const Measures found = measures_of(sim, tree);
    for (std::size_t i = 0; i < found.size(); ++i) {
      if (found[i] != extrapolated(first[i], second[i], third[i], periods)) return false;
    }
    return sim.terms(tree, far) == cells->at(periods);
  });
  if (!tested) return std::nullopt;
  return Analysis{.kind = Analysis::Kind::kGrowth,
                  .period = ticks,
                  .degree = bend == 0 ? 1 : 2,
                  .looked_until = tested};
}

}  // namespace hashlife
