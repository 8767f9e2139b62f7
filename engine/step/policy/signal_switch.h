#pragma once

#include <cmath>
#include <limits>

#include "engine/step/policy/jump_schedule.h"
#include "engine/step/policy/policy.h"

namespace hashlife::policy {

// Turns signal tracing on while a pattern has few signals. It starts with an empty memo, so its
// first stretches say little. It therefore goes on until it has fallen well behind a forecast of
// what the other ways would have cost.
class SignalSwitch {
 public:
  [[nodiscard]] bool on() const { return state_ == State::kOn; }

  std::optional<Order> next(const Situation& now) {
    if (gone_ > kLongestWithSignals) {
      state_ = State::kOff;
    } else if (count_due(now)) {
      count_signals(now);
    }
    if (!on()) return std::nullopt;
    // One generation may be less than a tick. Hashing it moves the boundaries of the squares, so it
    // is a side trip, which the next call undoes.
    if (now.left == 1) return Order{.limit = 1, .aside = true};
    const BigInt length = schedule_.length(now.left, 1);
    const double affordable = forecast(length.approximately()) + slack(now) - behind_;
    return Order{Way::kSignals, length, std::min(affordable, schedule_.allowance(gap(now)))};
  }

  // For the stretches of all direct ways.
  void note(const Order& order, const Outcome& outcome, const Situation& now) {
    const double generations = outcome.generations.approximately();
    cost_ += outcome.work.cost;
    if (order.way == Way::kSignals) {
      behind_ = std::max(behind_ + outcome.work.cost - forecast(generations), 0.0);
      schedule_.note_jump(outcome.generations, 1, outcome.work.cost, gap(now));
      const bool cut_short = outcome.generations + 1 < order.limit;
      // An order that was merely too long is followed by a shorter one.
      const bool too_long = outcome.work.cost > order.allowance &&
                            outcome.work.cost < forecast(order.limit.approximately());
      if (behind_ >= slack(now)) {
        give_up();
      } else if (cut_short && !too_long) {
        wait(outcome.work.cost * kWaitPerOverrun, gone_ + order.limit.approximately());
      }
    } else if (state_ == State::kOff) {
      others_.cost += outcome.work.cost;
      others_.to += generations;
      chaotic_ = !now.kernel.cell_by_cell() &&
                 outcome.work.base_cases * kSquaresPerBaseCaseForSignals >= outcome.work.squares;
    }
    gone_ += generations;
  }

  void give_up() {
    state_ = State::kOff;
    count_at_ = cost_ * kSignalRest;
    others_ = {gone_, gone_};
    slack_part_ /= 2;
  }

 private:
  // A machine may send out a salvo now and then. Tracing then waits while the other ways step that.
  enum class State : std::uint8_t { kOff, kOn, kWaiting };

  static double gap(const Situation& now) { return std::min(now.gap, kGapWithSignals); }

  // Until that much more has been spent, or that generation has come.
  void wait(double cost, double generation = std::numeric_limits<double>::infinity()) {
    state_ = State::kWaiting;
    count_at_ = cost_ + std::max(cost, kCostBetweenSignalCounts);
    wait_ends_ = generation;
  }

  [[nodiscard]] bool count_due(const Situation& now) const {
    if (state_ == State::kWaiting && gone_ >= wait_ends_) return true;
    return cost_ >= count_at_ && (state_ != State::kOff || worth_trying(now));
  }

  [[nodiscard]] bool worth_trying(const Situation& now) const {
    return !chaotic_ && others_.to > others_.from * kLeastTurnGrowth &&
           now.left >= kShortestWithSignals && ahead(now) >= gone_ * kLeastAheadForSignals &&
           !now.kernel.rule().grid().bounded();
  }

  void count_signals(const Situation& now) {
    const auto [signals, cost] = now.pattern.signals(kMostSignals, cost_);
    cost_ += cost;
    behind_ += cost;
    if (!signals && state_ == State::kOff) {
      count_at_ = cost_ * kSignalRest;
    } else if (!signals) {
      wait(std::max(cost_ * kWaitPartForCrowd, cost * kWaitPerCount));
    } else {
      signals_ = static_cast<double>(*signals);
      count_at_ = cost_ + kCostBetweenSignalCounts;
      if (std::exchange(state_, State::kOn) != State::kOff) return;
      behind_ = 0;
      schedule_ = {};
    }
  }

  // The generations that are worth planning for. The end of a series is not known.
  [[nodiscard]] double ahead(const Situation& now) const {
    // Tracing cannot reach such a goal, and helps only if the pattern soon settles.
    if (now.left.approximately() > kLongestWithSignals) return gone_ * kLeastAheadForSignals;
    const double series =
        gone_ > now.asked.approximately() ? std::ldexp(gone_, kDoublingsLeftInSeries) : 0;
    return std::min(std::max(now.left.approximately(), series),
                    std::ldexp(gone_, kDoublingsForecastForSignals));
  }
  // What the other ways would spend from one generation to another. It is taken to grow as a power
  // of the generation.
  [[nodiscard]] double forecast(double from, double to) const {
    const double exponent =
        std::lerp(1.0, kCostExponentOfManySignals, std::min(signals_ / kManySignals, 1.0));
    const auto growth = [&](double first, double last) {
      return std::pow(last, exponent) - std::pow(first, exponent);
    };
    return others_.cost * growth(from, to) / growth(others_.from, others_.to);
  }
  [[nodiscard]] double forecast(double generations) const {
    return forecast(gone_, gone_ + generations);
  }
  // How far it may fall behind.
  [[nodiscard]] double slack(const Situation& now) const {
    return forecast(0, gone_ + ahead(now)) * slack_part_ * kFewSignals /
           std::max(signals_, kFewSignals);
  }

  State state_ = State::kOff;
  double wait_ends_ = 0;  // A generation.
  bool chaotic_ = false;  // Whether the other ways' latest stretch was spent on chaos.
  double signals_ = 0;    // At the last count.
  double behind_ = 0;     // What tracing has cost beyond the forecast, since it was last level.
  double slack_part_ = kSignalSlackPart;
  JumpSchedule schedule_;

  // Of the whole run.
  double gone_ = 0;
  double cost_ = 0;
  double count_at_ = kCostBeforeSignals;
  // The other ways' latest turn.
  struct Turn {
    double from = 0;
    double to = 0;
    double cost = 0;
  } others_;
};

}  // namespace hashlife::policy
