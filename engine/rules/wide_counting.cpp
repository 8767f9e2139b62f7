// How the kernels count the neighbourhood of a Larger than Life rule.
#include <algorithm>
#include <limits>
#include <optional>

#include "engine/rules/transition.h"

namespace hashlife {
namespace {

std::vector<WideRule::Column> columns_of(const WideRule& rule) {
  std::vector<WideRule::Column> columns;
  for (int dx = -rule.range; dx <= rule.range; ++dx) {
    for (int dy = -rule.range; dy <= rule.range; ++dy) {
      if (rule.weight_at(dx, dy) == 0) continue;
      if (columns.empty() || columns.back().dx != dx || columns.back().bottom != dy - 1)
        columns.push_back({dx, dy, dy});
      columns.back().bottom = dy;
    }
  }
  return columns;
}

// Summing the cells along an offset leaves each weight to be replaced by its difference from the
// next one along it. Within a shape most of those are 0. This picks the offsets that leave the
// fewest.
void choose_sums(WideRule& rule) {
  constexpr std::array<WideRule::Offset, 5> kOffsets = {{{1, 0}, {0, 1}, {1, 1}, {-1, 1}, {0, 2}}};
  constexpr std::ptrdiff_t kTapsPerSum = 3;
  const int half = rule.range + 2 * WideRule::kMostSums + 2;
  const std::ptrdiff_t side = 2 * half + 1;
  std::vector<std::int32_t> weights(side * side);
  for (int dy = -rule.range; dy <= rule.range; ++dy) {
    for (int dx = -rule.range; dx <= rule.range; ++dx)
      weights[(dy + half) * side + dx + half] = rule.weight_at(dx, dy);
  }
  const std::ptrdiff_t end = side * (side - 2);
  std::ptrdiff_t taps = std::ssize(weights) - std::ranges::count(weights, 0);
  while (rule.sums.size() < WideRule::kMostSums) {
    std::optional<WideRule::Offset> best;
    std::ptrdiff_t fewest = taps - kTapsPerSum;
    for (const WideRule::Offset& offset : kOffsets) {
      const std::int32_t* next = &weights[offset.dy * side + offset.dx];
      int left = 0;
      for (std::ptrdiff_t i = 0; i < end; ++i) left += static_cast<int>(weights[i] != next[i]);
      if (left >= fewest) continue;
      fewest = left;
      best = offset;
    }
    if (!best) break;
    for (std::ptrdiff_t i = 0; i < end; ++i) weights[i] -= weights[i + best->dy * side + best->dx];
    taps = fewest;
    rule.sums.push_back(*best);
  }
  // A sum along the rows is cheapest while they are still short.
  std::ranges::sort(rule.sums, {}, &WideRule::Offset::dy);
  for (std::ptrdiff_t i = 0; i < end; ++i) {
    if (weights[i] != 0)
      rule.taps.push_back(
          {static_cast<int>(i % side) - half, static_cast<int>(i / side) - half, weights[i]});
  }
}

// A cell far from the pattern sees too little of it to be born.
int reach_of(const WideRule& rule) {
  int least = std::numeric_limits<int>::max();
  for (const WideRule::Phase& phase : rule.phases) {
    for (const WideRule::Counts& counts : phase.birth) least = std::min(least, counts.least);
  }
  const auto [lowest, highest] = std::ranges::minmax(rule.values);
  if (least <= 0 || lowest < 0) return rule.range;
  std::array<std::int64_t, 4> seen{};
  for (int distance = rule.range; distance > 0; --distance) {
    for (int along = -rule.range; along <= rule.range; ++along) {
      seen[0] += std::max(rule.weight_at(distance, along), 0);
      seen[1] += std::max(rule.weight_at(-distance, along), 0);
      seen[2] += std::max(rule.weight_at(along, distance), 0);
      seen[3] += std::max(rule.weight_at(along, -distance), 0);
    }
    if (std::ranges::max(seen) * highest >= least) return distance;
  }
  return 0;
}

}  // namespace

void WideRule::plan_counting() {
  const bool unweighted =
      values == WideRule().values &&
      std::ranges::all_of(weights, [](int weight) { return weight == 0 || weight == 1; });
  if (unweighted && range <= kLongestByteRange) columns = columns_of(*this);
  if (columns.empty()) choose_sums(*this);
  reach = reach_of(*this);
}

}  // namespace hashlife
