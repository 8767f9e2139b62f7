#pragma once

#include "engine/step/policy/box_switch.h"
#include "engine/step/policy/clock_switch.h"
#include "engine/step/policy/flat_switch.h"
#include "engine/step/policy/jump_schedule.h"
#include "engine/step/policy/period_switch.h"
#include "engine/step/policy/series_switch.h"
#include "engine/step/policy/signal_switch.h"
#include "engine/step/policy/stream_switch.h"
#include "engine/step/policy/tile_switch.h"

namespace hashlife::policy {

// The policy that users get. It asks one switch for each way of stepping whether that is due, and
// otherwise hashes. Its thresholds are all in thresholds.h.
class AdaptivePolicy : public Policy {
 public:
  AdaptivePolicy(const Kernel& kernel, std::size_t memory) : flat_(kernel, memory) {}

  Order next(const Situation& now) override {
    // A period search comes first, but its experiments use the flat grid or the box if that is due.
    const double wanted_cost = periods_.wanted_cost(now);
    const std::optional<Order> flat = flat_.next(now, wanted_cost);
    const std::optional<Order> box = flat ? std::nullopt : box_.next(now, wanted_cost);
    if (std::optional<Order> periods = periods_.next(now)) {
      periods->search.way =
          flat ? Way::kFlatGrid : (streams_.axes().any() ? Way::kStreams : Way::kHashing);
      if (box && !now.kernel.rule().grid().bounded()) periods->search.way = box->way;
      periods->clock = clock_.clock();
      periods->axes = streams_.axes();
      return *periods;
    }
    if (flat) return *flat;
    if (box) return *box;
    // Under a blinking background, one generation brings all later jumps to even ones.
    if (now.kernel.odd()) return {Way::kHashing, 1};
    if (std::optional<Order> signals = signals_.next(now)) return *signals;
    if (std::optional<Order> tiles = tiles_.next(now)) return *tiles;
    if (std::optional<Order> probe = periods_.probe(now)) return *probe;

    if (std::optional<Order> race = clock_.next(now)) return *race;
    return jump(now);
  }

  void note(const Order& order, const Outcome& outcome, const Situation& now) override {
    if (failed_way_ == order.way) failed_way_.reset();
    if (now.left == 0) shortenings_ = 0;
    const int clock = clock_.clock();
    note_way(order, outcome, now);
    if (clock_.clock() > clock && !fits_clock(now.asked)) series_.favour_side_trips();
    series_.note(outcome, now, now.left == 0 && aligned(now.asked));
  }

  bool retry(const Order& order) override {
    // A way may have failed only for the garbage that was left, so it gets a second try.
    const bool first_failure = std::exchange(failed_way_, order.way) != order.way;
    switch (order.way) {
      case Way::kHashing:
      case Way::kStreams:
        // A jump collects garbage as it goes, so it fails only if it is too long.
        if (order.from_start) return true;
        schedule_.shorten_for_memory(order.limit);
        series_.give_up();
        if (flat_.take_over()) return true;
        periods_.give_up();
        return tiles_.take_over() || ++shortenings_ <= kMostShortenings;
      case Way::kTiles:
      case Way::kRows:
        if (!first_failure) box_.give_up();
        return first_failure || tiles_.note_failure();
      case Way::kSignals:
        signals_.give_up();
        break;
      case Way::kFlatGrid:
        if (!first_failure) flat_.give_up();
        break;
      case Way::kShipProbe:
      case Way::kPeriods:
        if (!first_failure) periods_.give_up();
        break;
    }
    return true;
  }

 private:
  [[nodiscard]] bool fits_clock(const BigInt& length) const {
    return length / clock_.clock() * clock_.clock() == length;
  }
  [[nodiscard]] bool aligned(const BigInt& length) const {
    return length == longest_aligned(length, clock_.clock());
  }

  [[nodiscard]] Order jump(const Situation& now) const {
    const bool side_trips = series_.side_trips();
    const int clock = side_trips || fits_clock(now.asked) ? clock_.clock() : 1;
    BigInt length = schedule_.length(now.left, clock);
    bool aside = side_trips && length == now.left;
    if (side_trips && !series_.first_call()) {
      // Aligned jumps that are longer than the stride would make each side trip longer too.
      const BigInt unit = std::min(schedule_.usual(clock), longest_aligned(now.asked, clock));
      aside = now.left < unit;
      length = std::min(now.left, unit);
    }
    return {.way = streams_.axes().any() && length >= kShortestWithStreams ? Way::kStreams
                                                                           : Way::kHashing,
            .limit = length,
            .allowance = std::min(
                {schedule_.allowance(now.gap), flat_.tree_allowance(), clock_.allowance(now)}),
            .aside = aside,
            .clock = clock,
            .axes = streams_.axes()};
  }

  void note_way(const Order& order, const Outcome& outcome, const Situation& now) {
    switch (order.way) {
      case Way::kShipProbe:
      case Way::kPeriods:
        return periods_.note_own(order, outcome);
      case Way::kTiles:
      case Way::kRows:
        if (outcome.generations > 0) {
          schedule_ = {};
        } else {
          tiles_.note_failure();
          box_.give_up();
        }
        break;
      case Way::kHashing:
      case Way::kStreams:
        // The generation that is left over after whole ticks says nothing about hashing.
        if (signals_.on()) break;
        order.from_start ? clock_.note_race(order, outcome) : note_jump(order, outcome, now);
        break;
      case Way::kSignals:
        schedule_ = {};
        break;
      case Way::kFlatGrid:
        break;
    }
    signals_.note(order, outcome, now);
    flat_.note(order, outcome);
    periods_.note_other(order, outcome, now);
  }

  void note_jump(const Order& order, const Outcome& outcome, const Situation& now) {
    schedule_.note_jump(outcome.generations, order.clock, outcome.work.cost,
                        periods_.wanted_gap(now));
    if (outcome.generations > 0) {
      tiles_.note_jump(outcome);
      // A clock already keeps passing streams in one phase.
      if (clock_.clock() == 1) note_for_streams(outcome, now);
    }
    // This comes last, because a guess makes jumps of its own, which replace the samples.
    clock_.note_jump(outcome, now, series_.first_call(), streams_.axes().any());
  }

  void note_for_streams(const Outcome& outcome, const Situation& now) {
    const auto passing_shares = std::bind_front(&PatternProbe::passing_shares, &now.pattern);
    if (!now.kernel.bitwise() || !streams_.note_jump(outcome, passing_shares)) return;
    if (streams_.axes().any()) {
      schedule_.lengthen_for_streams(now.gap, now.left);
    } else {
      schedule_ = {};
    }
  }

  PeriodSwitch periods_;
  FlatSwitch flat_;
  BoxSwitch box_;
  TileSwitch tiles_;
  SignalSwitch signals_;
  StreamSwitch streams_;
  ClockSwitch clock_;
  SeriesSwitch series_;
  JumpSchedule schedule_;
  // The way that has just run out of memory, and has yet to succeed since.
  std::optional<Way> failed_way_;
  int shortenings_ = 0;
};

}  // namespace hashlife::policy
