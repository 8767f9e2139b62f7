#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/step/policy/policy.h"
#include "engine/step/policy/thresholds.h"

namespace hashlife::policy {

// Oscillators of many periods meet in ever new phases, so each doubling of the generations costs
// more than the last, long after the memo has learnt all their small squares. This decides when to
// take such a pattern apart into its objects.
class TakeApartSwitch {
 public:
  std::optional<Order> next(const Situation& now) {
    if (!std::exchange(due_, false)) return std::nullopt;
    return Order{.way = Way::kPeriods,
                 .limit = now.left,
                 .allowance = allowance_,
                 .search = {.take_apart = true}};
  }

  // For each time that the generations have doubled. `cost` is that of the run, and `latest` the
  // work of its last stretch.
  void note_doubling(double cost, const Work& latest, bool grows, int doublings_left) {
    const double before = std::exchange(cost_, cost);
    if (grows || before == 0 || latest.base_cases * kSquaresPerBaseCaseIfSettled >= latest.squares)
      return;
    const double forecast =
        cost * std::pow(std::min(cost / before, 2.0), std::min(doublings_left, kDoublingsForecast));
    const double allowance = forecast * kTakeApartPart;
    due_ = allowance >= std::max(kLeastTakeApartCost, allowance_ * kTakeApartGrowth);
    if (due_) allowance_ = allowance;
  }

 private:
  bool due_ = false;
  double cost_ = 0;       // At the last doubling.
  double allowance_ = 0;  // Of the latest try.
};

}  // namespace hashlife::policy
