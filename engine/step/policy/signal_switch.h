#pragma once

#include <cmath>

#include "engine/step/policy/jump_schedule.h"
#include "engine/step/policy/policy.h"

namespace hashlife::policy {

// Turns signal tracing on while a pattern has few signals. It starts with an empty memo, so its
// first stretches say little. It therefore goes on until it has fallen well behind a forecast of
// what the other ways would have cost.
class SignalSwitch {
 public:
  [[nodiscard]] bool on() const { return on_; }

  std::optional<Order> next(const Situation& now) {
    if (cost_ >= count_at_ && (on_ || worth_trying(now))) count_signals(now);
    if (!on_) return std::nullopt;
    // One generation may be less than a tick. Hashing it moves the boundaries of the squares, so
    // the next call goes on from before that.
    if (now.left == 1) return Order{.limit = 1, .aside = true};
    const BigInt length = schedule_.length(now.left, 1);
    const double affordable = forecast(length.approximately()) + slack(now) - behind_;
    return Order{Way::kSignals, length, std::min(affordable, schedule_.allowance(now.gap))};
  }

  // For the stretches of all direct ways.
  void note(const Order& order, const Outcome& outcome, const Situation& now) {
    const double generations = outcome.generations.approximately();
    cost_ += outcome.work.cost;
    if (order.way == Way::kSignals) {
      behind_ = std::max(behind_ + outcome.work.cost - forecast(generations), 0.0);
      schedule_.note_jump(outcome.generations, 1, outcome.work.cost, now.gap);
      const bool stuck = generations == 0 && outcome.work.cost <= order.allowance;
      if (stuck || behind_ >= slack(now)) rest();
    } else if (!on_) {
      others_.cost += outcome.work.cost;
      others_.to += generations;
    }
    gone_ += generations;
  }

  void rest() {
    count_at_ = cost_ * kSignalRest;
    if (!std::exchange(on_, false)) return;
    others_ = {gone_, gone_};
    slack_part_ /= 2;
  }

 private:
  [[nodiscard]] bool worth_trying(const Situation& now) const {
    return others_.to > others_.from && now.left >= kShortestWithSignals &&
           now.left.bit_width() <= kFarthestWithSignalsLog2 &&
           ahead(now) >= gone_ * kLeastAheadForSignals && !now.kernel.rule().grid().bounded();
  }

  void count_signals(const Situation& now) {
    const std::optional<std::size_t> signals = now.pattern.signals(kMostSignals);
    if (!signals) return rest();
    signals_ = static_cast<double>(*signals);
    count_at_ = cost_ + kCostBetweenSignalCounts;
    if (std::exchange(on_, true)) return;
    behind_ = 0;
    schedule_ = {};
  }

  // The generations that are worth planning for. The end of a series is not known.
  [[nodiscard]] double ahead(const Situation& now) const {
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

  bool on_ = false;
  double signals_ = 0;  // At the last count.
  double behind_ = 0;   // What it has cost beyond the forecast, since it was last level with that.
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
