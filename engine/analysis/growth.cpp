#include "engine/analysis/growth.h"

#include <algorithm>
#include <array>
#include <bit>

#include "engine/tree/edit.h"

namespace hashlife {
namespace {

constexpr std::int64_t kSmallPopulation = 1 << 15;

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

bool comes_true(std::span<const Measures> first, const BigInt& periods, const Measures& found) {
  for (std::size_t i = 0; i < found.size(); ++i) {
    if (found[i] != extrapolated(first[0][i], first[1][i], first[2][i], periods)) return false;
  }
  return true;
}

// A gun's period, however long and odd, shows in a fixed window after few steps.
std::optional<std::int64_t> period_in_window(Simulator& sim, const GrowthTest& test) {
  const Rect& window = test.window;
  // Streams of a long period make this dear, and a large pattern is seldom a gun.
  constexpr std::int64_t kLongestIfLarge = 1 << 14;
  const std::int64_t longest = sim.population(test.tree) < 4 * kSmallPopulation
                                   ? test.age
                                   : std::min(test.age, kLongestIfLarge);
  const Tree now = cropped(test.tree, window);
  const auto repeats = [&](std::int64_t ticks) {
    return same_cells(now, cropped(sim.advance(test.tree, ticks), window));
  };
  for (auto search = sim.search_from(test.tree, window); search.furthest().generation <= longest;) {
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

// Looks at every `stride`-th tick, so what it finds is a multiple of that too.
std::optional<std::int64_t> multiple_of_period(Simulator& sim, Tree tree, std::int64_t stride,
                                               std::int64_t samples) {
  constexpr std::size_t kFewestSamples = 16;
  Vector<Measures> series(tree.store().budget());
  for (;; tree = sim.advance(tree, stride)) {
    series.push_back(measures_of(sim, tree));
    const bool last = std::ssize(series) >= samples;
    if (last ||
        (series.size() >= kFewestSamples && std::has_single_bit(series.size()) && stride > 1)) {
      if (const auto period = least_fitting_period(series))
        return stride * static_cast<std::int64_t>(*period);
    }
    if (last) return std::nullopt;
  }
}

// Periods have many small factors. A stride that has them too reaches long periods in few samples.
std::optional<std::int64_t> multiple_of_period(Simulator& sim, const GrowthTest& test) {
  constexpr std::int64_t kLongestUnstrided = 1024;
  // Samples of a small pattern are cheap, and many of them can find a large prime factor.
  const std::int64_t most_samples = sim.population(test.tree) < kSmallPopulation ? 10'000 : 1400;
  constexpr std::array kFactors = {2, 2, 2, 3, 5, 2, 2, 2, 11, 13};
  constexpr std::int64_t kLeastSamples = 1024;
  constexpr std::int64_t kSamplesForGun = 16;
  if (const auto gun = period_in_window(sim, test); gun && *gun > 2) {
    // Most ships have a period that divides 4.
    if (const auto found = multiple_of_period(sim, test.tree, *gun, kSamplesForGun)) return found;
  }
  if (test.age <= kLongestUnstrided) return multiple_of_period(sim, test.tree, 1, test.age);
  const std::int64_t span = 4 * test.age;
  std::int64_t stride =
      test.age <= 4 * kLongestUnstrided ? 12 : (test.age <= 16 * kLongestUnstrided ? 60 : 420);
  for (std::size_t i = 0; span / stride > most_samples; ++i)
    stride *= i < kFactors.size() ? kFactors[i] : 2;
  return multiple_of_period(sim, test.tree, stride, std::max(span / stride, kLeastSamples));
}

// Those of the start, and one and two periods later.
std::array<Measures, 3> first_measures(Simulator& sim, Tree tree, std::int64_t period) {
  std::array<Measures, 3> first = {measures_of(sim, tree)};
  for (std::size_t i = 1; i < first.size(); ++i)
    first[i] = measures_of(sim, tree = sim.advance(tree, period));
  return first;
}

// Whether a period fits from that many starting points: some in a row, and the rest spread over it.
bool fits_from(Simulator& sim, Tree tree, std::int64_t period, int starts) {
  constexpr int kStartsInRow = 4;
  for (int start = 0; start < starts; ++start) {
    Tree later = tree;
    std::array<Measures, 4> seen = {measures_of(sim, later)};
    for (std::size_t i = 1; i < seen.size(); ++i)
      seen[i] = measures_of(sim, later = sim.advance(later, period));
    if (!fits_period(seen, 1)) return false;
    tree = sim.advance(tree, start < kStartsInRow ? 1 : period / starts + 1);
  }
  return true;
}

// Long jumps are dear, so only a divisor that passes a quick test gets a thorough one.
std::int64_t least_period(Simulator& sim, const Tree& tree, std::int64_t multiple) {
  constexpr int kThoroughStarts = 12;
  const Measures end = measures_of(sim, sim.advance(tree, multiple));
  const auto least_from = [&](int starts) {
    return least_divisor(multiple, [&](std::int64_t period) {
      // In a sparse pattern nothing may happen for a few short periods, so they must lead to the
      // end too.
      return comes_true(first_measures(sim, tree, period), multiple / period, end) &&
             fits_from(sim, tree, period, starts);
    });
  };
  const std::int64_t likely = least_from(1);
  return fits_from(sim, tree, likely, kThoroughStarts) ? likely : least_from(kThoroughStarts);
}

// A move multiplies the digest's sum by a constant. So from period to period, the sum for fleets
// and trails that each move evenly follows a recurrence, whose order counts their velocities and
// phases. It shows what population and box cannot, such as a glider on its way between two mirrors.
std::optional<Recurrence> recurrence_of_cells(Simulator& sim, Tree tree, std::int64_t period,
                                              std::span<const Measures> first, const BigInt& far) {
  constexpr std::size_t kHighestOrder = 128;
  Recurrence cells;
  for (std::int64_t periods = 0; !cells.confirmed(); ++periods, tree = sim.advance(tree, period)) {
    cells.add(sim.terms(tree, far));
    if (cells.order() >= kHighestOrder || !comes_true(first, periods, measures_of(sim, tree)))
      return std::nullopt;
  }
  return cells;
}

}  // namespace

// A glider moves evenly even on its way to a collision, so the first terms must foretell a late
// one.
bool GrowthLaw::holds_from(Simulator& sim, Tree tree, const Tree& known, std::int64_t ticks) const {
  std::vector<Residue> terms = {sim.terms(tree, far)};
  while (terms.size() < cells.order())
    terms.push_back(sim.terms(tree = sim.advance(tree, cycle), far));
  const std::int64_t cycles =
      std::max<std::int64_t>((ticks + cycle - 1) / cycle, std::ssize(terms));
  return cells.starting_with(terms).at(cycles) ==
         sim.terms(sim.advance(known, cycles * cycle - ticks), far);
}

std::optional<GrowthLaw> law_of_growth(Simulator& sim, GrowthTest& test) {
  constexpr std::size_t kMostPeriodsInCycle = 128;
  const auto multiple = multiple_of_period(sim, test);
  if (!multiple) return std::nullopt;
  const std::int64_t period = least_period(sim, test.tree, *multiple);
  const std::array<Measures, 3> first = first_measures(sim, test.tree, period);
  const BigInt bend = first[2][0] - first[1][0] * 2 + first[0][0];
  if (bend < 0 || (bend == 0 && first[1][0] <= first[0][0])) return std::nullopt;
  const BigInt far = (test.horizon + period) << 16;
  const auto cells = recurrence_of_cells(sim, test.tree, period, first, far);
  if (!cells) return std::nullopt;

  Tree tree = test.tree;
  // An odd step keeps a longer period of 2^n from hiding.
  for (BigInt done = 0, periods = 5; test.held_until < test.horizon;
       done = std::exchange(periods, periods * 4 + 1)) {
    tree = sim.advance(tree, (periods - done) * period);
    if (!comes_true(first, periods, measures_of(sim, tree)) ||
        sim.terms(tree, far) != cells->at(periods))
      return std::nullopt;
    test.held_until = periods * period;
  }
  const auto [sparse, periods_in_cycle] = cells->without_cycles(kMostPeriodsInCycle);
  return GrowthLaw{period,          bend == 0 ? 1 : 2,
                   test.held_until, period * static_cast<std::int64_t>(periods_in_cycle),
                   sparse,          far};
}

}  // namespace hashlife
