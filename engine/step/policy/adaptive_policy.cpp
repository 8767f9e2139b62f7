#include "engine/step/policy/adaptive_policy.h"

namespace hashlife {

using namespace thresholds;  // NOLINT(google-build-using-namespace)

Order AdaptivePolicy::next(const Situation& now) {
  const std::optional<Order> flat = flat_.next(now, periods_.wanted_cost(now));
  if (std::optional<Order> periods = periods_.next(now)) {
    periods->search.way =
        flat ? Way::kFlatGrid : (streams_.axes().any() ? Way::kStreams : Way::kHashing);
    periods->axes = streams_.axes();
    return *periods;
  }
  if (flat) return *flat;
  // Under a blinking background, one generation brings all later jumps to even ones.
  if (now.kernel.odd()) return {Way::kHashing, 1};
  if (std::optional<Order> tiles = tiles_.next(now)) return *tiles;
  if (std::optional<Order> probe = periods_.probe(now)) return *probe;
  return jump(now);
}

Order AdaptivePolicy::jump(const Situation& now) const {
  const BigInt length = schedule_.length(now.left);
  const bool layered = streams_.axes().any() && length >= kShortestWithStreams;
  return {.way = layered ? Way::kStreams : Way::kHashing,
          .limit = length,
          .allowance = std::min(schedule_.allowance(now.gap), flat_.tree_allowance()),
          .axes = streams_.axes()};
}

void AdaptivePolicy::note(const Order& order, const Outcome& outcome, const Situation& now) {
  if (failed_way_ == order.way) failed_way_.reset();
  if (now.left == 0) shortenings_ = 0;
  switch (order.way) {
    case Way::kShipProbe:
    case Way::kPeriods:
      return periods_.note_own(order, outcome);
    case Way::kTiles:
      schedule_ = {};
      if (outcome.generations == 0) tiles_.note_failure();
      break;
    case Way::kHashing:
    case Way::kStreams:
      note_jump(outcome, now);
      break;
    case Way::kFlatGrid:
      break;
  }
  flat_.note(order, outcome);
  periods_.note_other(order, outcome, now);
}

void AdaptivePolicy::note_jump(const Outcome& outcome, const Situation& now) {
  schedule_.note_jump(outcome.generations, outcome.work.cost, now.gap);
  if (outcome.generations == 0) return;
  tiles_.note_jump(outcome);
  if (!now.kernel.bitwise() || !streams_.note_jump(outcome, now.pattern)) return;
  if (streams_.axes().any()) {
    schedule_.lengthen_for_streams(now.gap);
  } else {
    schedule_ = {};
  }
}

bool AdaptivePolicy::retry(const Order& order) {
  // A jump collects garbage as it goes, so it fails only if it is too long.
  if (order.way == Way::kHashing || order.way == Way::kStreams) {
    schedule_.shorten_for_memory(order.limit);
    if (flat_.take_over()) return true;
    periods_.give_up();
    return tiles_.take_over() || ++shortenings_ <= kMostShortenings;
  }
  // Any other way may have failed only for the garbage that was left, so it gets a second try.
  if (std::exchange(failed_way_, order.way) != order.way) return true;
  if (order.way == Way::kTiles) return tiles_.note_failure();
  order.way == Way::kFlatGrid ? flat_.give_up() : periods_.give_up();
  return true;
}

}  // namespace hashlife
