#pragma once

#include <cmath>

#include "engine/step/policy/policy.h"
#include "engine/step/policy/take_apart_switch.h"
#include "engine/step/policy/thresholds.h"

namespace hashlife::policy {

// Decides when to look for periods, for how long, and when to skip those that are known.
class PeriodSwitch {
 public:
  // A skip or a search, if one is due. The caller fills in the way for its experiments.
  std::optional<Order> next(const Situation& now) {
    if (known_period_) {
      if (stuck_ || now.left < *known_period_) return std::nullopt;
      return Order{Way::kPeriods, now.left, 0};
    }
    if (std::optional<Order> take_apart = take_apart_.next(now)) return take_apart;
    const double least_cost = at_edges_ ? kLeastCostBeforeSearchAtEdges : kLeastCostBeforeSearch;
    if (given_up_ || credit_ < std::max(least_cost, at_edges_ ? 0 : cheapest_jump_.value_or(0)) *
                                   kLeastCreditShare)
      return std::nullopt;
    const bool restart =
        cost_ > cost_at_restart_ * (at_edges_ ? kRestartGrowthAtEdges : kRestartGrowth);
    if (restart) {
      // A torus's periods are mostly multiples of its sides. Those may be powers of two, so every
      // other search takes whole stretches for its steps.
      search_stride_ = search_stride_ == 1 && cost_at_restart_ > 0 ? edge_stride_ : 1;
      cost_at_restart_ = cost_;
    }
    return Order{.way = Way::kPeriods,
                 .limit = now.left,
                 .allowance = credit_,
                 .search = {.restart = restart, .stride = search_stride_}};
  }

  // The ship probe, which is tried once, before the first jump.
  std::optional<Order> probe(const Situation& now) {
    if (given_up_ || probed_ || now.left < kShortestShipSearch * kLeastShipPeriods)
      return std::nullopt;
    probed_ = true;
    if (now.pattern.level() < kLeastShipLevel || now.pattern.level() > kHighestShipLevel)
      return std::nullopt;
    const auto [leaves, repeats] = now.pattern.leaves(
        [](const auto& so_far) { return so_far.count * kProbeCostPerLeaf < kMostProbeCost; });
    const double allowance =
        std::min(leaves * kProbeCostPerLeaf,
                 kProbeCostForRepeats + (leaves - repeats) * kProbeCostPerDistinctLeaf);
    const BigInt longest = std::min(now.left / kLeastShipPeriods, BigInt(kLongestShipPeriod));
    return Order{.way = Way::kShipProbe,
                 .limit = now.left,
                 .allowance = allowance,
                 .search = {.longest_period = *longest.to_int64()}};
  }

  // The cost after which a stretch should end, so that a search gets its chance.
  [[nodiscard]] double wanted_cost(const Situation& now) const {
    return given_up_ || known_period_ || doublings_to_go(now.left) <= 0 ? Order().allowance : cost_;
  }

  // The cost that is wanted between two stretches. While a search is the likely end of the run,
  // jumps stay short.
  // Otherwise one that just failed to finish would wait for a jump as dear as the whole run so far.
  [[nodiscard]] double wanted_gap(const Situation& now) const {
    const bool searching = trend_ == Trend::kTravels && std::isfinite(wanted_cost(now));
    return searching ? std::min(now.gap,
                                std::max(kLeastGapWhileSearching, cost_ * kGapPartWhileSearching))
                     : now.gap;
  }

  // For the orders that this switch gave.
  void note_own(const Order& order, const Outcome& outcome) {
    known_period_ = outcome.known_period;
    stuck_ = outcome.generations == 0;
    if (order.way != Way::kPeriods) return;
    if (!order.search.take_apart) credit_ = std::min(credit_ - outcome.work.cost, 0.0);
    if (stuck_) return;
    // If the parts have been taken to where they may meet, what comes next is as good as a new
    // pattern.
    stepped_ = 0;
    boxes_.clear();
    measure_at_bits_ = 0;
  }

  // For the stretches of all other ways.
  void note_other(const Order& order, const Outcome& outcome, const Situation& now) {
    stuck_ = false;
    stepped_ += outcome.generations;
    cost_ += outcome.work.cost;
    if (order.way == Way::kHashing && outcome.generations > 0)
      cheapest_jump_ = std::min(outcome.work.cost, cheapest_jump_.value_or(outcome.work.cost));
    const bool flat = order.way == Way::kFlatGrid;
    const Grid& grid = now.kernel.rule().grid();
    at_edges_ = flat || (grid.bounded() && outcome.generations < order.limit);
    const bool jumped_round = at_edges_ && order.way == Way::kHashing && grid.seamless();
    edge_stride_ = jumped_round ? std::max<std::int64_t>(*outcome.generations.to_int64(), 1) : 1;

    const int doublings = doublings_to_go(now.left);
    const bool in_series =
        !at_edges_ && stepped_ > now.asked && now.asked >= kLeastStrideToTakeApart;
    if (given_up_ || known_period_ || (doublings <= 0 && !in_series) ||
        cost_ < (at_edges_ ? kLeastCostBeforeSearchAtEdges : kLeastCostBeforeSearch))
      return;
    const double far_share = std::min(doublings / kDoublingsForEqualShare, kLargestShare);
    if (at_edges_) {
      credit_ += outcome.work.cost * std::min(far_share, flat ? kShareIfFlat : kShareAtEdges);
      return;
    }
    if (measure_trend(now.pattern))
      take_apart_.note_doubling(cost_, outcome.work, trend_ == Trend::kGrows,
                                std::max(doublings + kLeastDoublingsToGo, kDoublingsLeftInSeries));
    if (trend_ == Trend::kGrows || doublings <= 0) return;

    const bool like_ship = trend_ == Trend::kTravels && cost_ >= kLeastCostOfLargeShip;
    credit_ +=
        outcome.work.cost * (!like_ship ? kShareIfStaying : (sparse_ ? kShareIfSparse : far_share));
  }

  void give_up() {
    given_up_ = true;
    known_period_.reset();
  }

 private:
  enum class Trend : std::uint8_t { kGrows, kStays, kTravels };

  // How many times the generations stepped could double before the goal, less the few that do not
  // count.
  [[nodiscard]] int doublings_to_go(const BigInt& left) const {
    return left.bit_width() - stepped_.bit_width() - kLeastDoublingsToGo;
  }

  // It is measured each time the generations have doubled, by comparing the boxes of the
  // pattern's parts. False if that is not due.
  bool measure_trend(PatternProbe& pattern) {
    const int bits = stepped_.bit_width();
    if (bits == 0 || bits < measure_at_bits_) return false;
    // The boxes of a deep tree are dear, so there it waits for several doublings.
    measure_at_bits_ = bits + 1 + bits / kDoublingsPerExtraStride;
    const std::vector<Rect> before = std::exchange(boxes_, pattern.parts());
    const auto size = [](const std::vector<Rect>& boxes) {
      BigInt sum;
      for (const Rect& box : boxes) sum += box.width + box.height;
      return sum;
    };
    trend_ = Trend::kGrows;
    sparse_ = cost_ < size(boxes_).approximately();
    if (before.empty() || boxes_.empty() ||
        size(boxes_) - size(before) > (size(before) >> kGrowthShareLog2) + kLeastTravel)
      return true;
    const auto moved = [&](BigInt Rect::*start, BigInt Rect::*side) {
      const BigInt near = boxes_.front().*start - before.front().*start;
      const BigInt far = near + boxes_.front().*side - before.front().*side;
      return std::min(near, far) > kLeastTravel || std::max(near, far) < -kLeastTravel;
    };
    trend_ = moved(&Rect::x, &Rect::width) || moved(&Rect::y, &Rect::height) ? Trend::kTravels
                                                                             : Trend::kStays;
    return true;
  }

  bool given_up_ = false;
  bool probed_ = false;
  std::optional<BigInt> known_period_;
  bool stuck_ = false;  // The last order was one of these, and went nowhere.

  BigInt stepped_;   // The generations since the last skip.
  double cost_ = 0;  // Of all other stretches.
  double credit_ = 0;
  std::optional<double> cheapest_jump_;
  double cost_at_restart_ = 0;
  bool at_edges_ = false;  // The last stretch was held back by the edges of a bounded grid.
  std::int64_t edge_stride_ = 1;
  std::int64_t search_stride_ = 1;

  Trend trend_ = Trend::kGrows;
  bool sparse_ = false;
  std::vector<Rect> boxes_;
  int measure_at_bits_ = 0;

  TakeApartSwitch take_apart_;
};

}  // namespace hashlife::policy
