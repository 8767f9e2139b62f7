#pragma once

#include "engine/step/policy/policy.h"
#include "engine/step/policy/thresholds.h"

namespace hashlife::policy {

// In a series with a stride such as a million, each goal is met in a new phase. Going from goal to
// goal then makes all that moves new to the memo, at every level. The other choice is to step in
// aligned jumps, and reach each goal by a side trip, which must pass over all that stands still.
// Either can be several times dearer, so they take turns, and the cheaper gets the long ones.
class SeriesSwitch {
 public:
  [[nodiscard]] bool first_call() const { return first_call_; }
  [[nodiscard]] bool side_trips() const { return side_trips_; }

  // For a new clock, which is of use only if goals that do not fit it are reached by side trips.
  void favour_side_trips() { begin_turn(true, kSeriesWinnerGrowth); }
  // A side trip keeps two generations in memory.
  void give_up() {
    side_trips_ = false;
    turn_ends_ = Order().allowance;
  }

  // For any stretch. `aligned` says that the stride is the clock times a power of two.
  void note(const Outcome& outcome, const Situation& now, bool aligned) {
    cost_ += outcome.work.cost;
    if (now.left > 0) return;
    const double goal_cost = cost_ - std::exchange(cost_at_goal_, cost_);
    first_call_ = false;
    // Costs can be compared only while the stride stays the same.
    if (std::exchange(stride_, now.asked) != now.asked) return;
    goals_in_turn_ += 1;
    rate_ += (goal_cost / now.asked.approximately() - rate_) /
             std::min<double>(goals_in_turn_, kGoalsToSmooth);
    if (goals_in_turn_ < kLeastGoalsInTurn || cost_ < turn_ends_) return;
    if (rate_before_trial_) {
      begin_turn(side_trips_ == (rate_ < *rate_before_trial_), kSeriesWinnerGrowth);
    } else if (goal_cost >= kLeastGoalCost && cost_ >= goal_cost * kGoalsBeforeTrial && !aligned &&
               !now.kernel.rule().grid().bounded()) {
      begin_turn(!side_trips_, kSeriesTrialGrowth);
      rate_before_trial_ = rate_;
    }
  }

 private:
  void begin_turn(bool side_trips, double growth) {
    side_trips_ = side_trips;
    turn_ends_ = cost_ * growth;
    goals_in_turn_ = 0;
    rate_before_trial_.reset();
  }

  bool first_call_ = true;
  bool side_trips_ = false;
  BigInt stride_;
  double cost_ = 0;  // Of the whole run, as are the next two.
  double cost_at_goal_ = 0;
  double turn_ends_ = 0;
  std::int64_t goals_in_turn_ = 0;
  double rate_ = 0;                          // The cost of a generation in this turn.
  std::optional<double> rate_before_trial_;  // Set if this turn is a trial.
};

}  // namespace hashlife::policy
