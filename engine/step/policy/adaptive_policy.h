#pragma once

#include "engine/step/policy/flat_switch.h"
#include "engine/step/policy/jump_schedule.h"
#include "engine/step/policy/period_switch.h"
#include "engine/step/policy/stream_switch.h"
#include "engine/step/policy/tile_switch.h"

namespace hashlife::policy {

// The policy that users get. It asks one switch for each way of stepping whether that is due, and
// otherwise hashes. Its numbers are all in thresholds.h.
class AdaptivePolicy : public Policy {
 public:
  AdaptivePolicy(const Kernel& kernel, std::size_t memory) : flat_(kernel, memory) {}

  Order next(const Situation& now) override {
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

    const BigInt length = schedule_.length(now.left);
    const bool layered = streams_.axes().any() && length >= kShortestWithStreams;
    return {.way = layered ? Way::kStreams : Way::kHashing,
            .limit = length,
            .allowance = std::min(schedule_.allowance(now.gap), flat_.tree_allowance()),
            .axes = streams_.axes()};
  }

  void note(const Order& order, const Outcome& outcome, const Situation& now) override {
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

  bool retry(const Order& order) override {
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

 private:
  void note_jump(const Outcome& outcome, const Situation& now) {
    schedule_.note_jump(outcome.generations, outcome.work.cost, now.gap);
    if (outcome.generations == 0) return;
    tiles_.note_jump(outcome);
    const auto passing_shares = std::bind_front(&PatternProbe::passing_shares, &now.pattern);
    if (!now.kernel.bitwise() || !streams_.note_jump(outcome, passing_shares)) return;
    if (streams_.axes().any()) {
      schedule_.lengthen_for_streams(now.gap);
    } else {
      schedule_ = {};
    }
  }

  PeriodSwitch periods_;
  FlatSwitch flat_;
  TileSwitch tiles_;
  StreamSwitch streams_;
  JumpSchedule schedule_;
  // The way that has just run out of memory, and has yet to succeed since.
  std::optional<Way> failed_way_;
  int shortenings_ = 0;
};

}  // namespace hashlife::policy
