#pragma once

#include "engine/step/policy/jump_schedule.h"
#include "engine/step/policy/policy.h"

namespace hashlife::policy {

// Chooses the clock that jumps follow (see step_plan.h), from the periods in samples of the work.
// Periods alone can mislead, so a new clock races the run so far, if there is one.
class ClockSwitch {
 public:
  [[nodiscard]] int clock() const { return clock_; }

  // The most that the next jump may cost before a guess is wanted.
  [[nodiscard]] double allowance(const Situation& now) const {
    return !jumped_ && applies(now) && now.left >= kLeastLeftToBreakOff ? kCostBeforeClockGuess / 2
                                                                        : Order().allowance;
  }

  // A race, if one is due. It goes a little beyond the present generation.
  std::optional<Order> next(const Situation& now) {
    const int rival = std::exchange(rival_, clock_);
    if (rival == clock_) return std::nullopt;
    const BigInt done = now.asked - now.left;
    const BigInt piece = longest_aligned(std::max(done / kRacePieces, BigInt(rival)), rival);
    const BigInt limit = (done / piece + 1) * piece - done;
    if (limit > now.left) return std::nullopt;
    return Order{
        .limit = limit, .allowance = cost_ * kRaceCostShare, .from_start = true, .clock = rival};
  }

  void note_race(const Order& order, const Outcome& outcome) {
    // Threads may finish a jump although together they have overrun its allowance.
    if (outcome.generations > 0 && outcome.work.cost <= order.allowance) {
      clock_ = rival_ = order.clock;
    } else {
      loser_ = order.clock;
    }
  }

  // For any jump. `first_call` says that the run is no series so far, so a race can cover it
  // all.
  void note_jump(const Outcome& jump, const Situation& now, bool first_call, bool streams_on) {
    const bool broken_off = !std::exchange(jumped_, true) && jump.generations == 0;
    if (streams_on) return;
    cost_ += jump.work.cost;
    if ((cost_ < guess_at_ && !broken_off) || !applies(now)) return;
    if (first_call && now.left < (now.asked - now.left) * kLeastLeftForClock) return;
    if (!broken_off) guess_at_ = cost_ * kClockGuessGrowth;
    const auto [clock, share, windows, cost] = now.pattern.clock([&](const ClockGuess& so_far) {
      // Where no race can follow, a share near the threshold needs a closer look.
      const bool doubtful =
          broken_off && so_far.share >= kLikelyClockShare && so_far.share < kSureClockShare;
      return doubtful || so_far.cost < cost_ * kClockGuessPart ||
             so_far.windows <
                 (so_far.share >= kLostClockShare ? kWindowsForClock : kWindowsForNoClock);
    });
    if (windows < kWindowsForNoClock) return;
    const bool can_race = first_call && !broken_off && cost_ < kMostRaceCost;
    const double needed = can_race && clock != loser_ ? kLikelyClockShare : kSureClockShare;
    if (clock_ == 1 && share >= needed) rival_ = clock;
    if (share < (can_race ? kLikelyClockShare : kLostClockShare)) rival_ = 1;
    if (!can_race) clock_ = rival_;
  }

 private:
  static bool applies(const Situation& now) {
    return !now.kernel.blinks() && !now.kernel.rule().grid().bounded();
  }

  bool jumped_ = false;
  int clock_ = 1;
  int rival_ = 1;    // The clock that is to race, if it is not the present one.
  int loser_ = 1;    // The last to lose a race.
  double cost_ = 0;  // Of all plain hashing.
  double guess_at_ = kCostBeforeClockGuess;
};

}  // namespace hashlife::policy
