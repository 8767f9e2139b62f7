#pragma once

#include <numeric>

#include "engine/step/policy/policy.h"
#include "engine/step/policy/thresholds.h"

namespace hashlife::policy {

// Turns StreamLife on between jumps when samples show mostly ships that pass each other, and off
// again when it does not pay.
class StreamSwitch {
 public:
  // As StreamLife::passing_shares().
  using PassingShares = absl::FunctionRef<std::array<double, kAxes.size()>(double most_wasted)>;

  // None while it is off.
  [[nodiscard]] AxisSet axes() const { return axes_; }

  // True if it has turned on or off.
  bool note_jump(const Outcome& jump, PassingShares passing_shares) {
    const Work& work = jump.work;
    total_cost_ += work.cost;
    const double rate = work.cost / jump.generations.approximately();
    if (axes_.any()) {
      const bool pays = work.parted * kLayeredPerParted >= work.layered && rate < plain_rate_;
      if (pays || work.layered < kLeastLayered) return false;
      axes_.reset();
      rests_until_ = total_cost_ * kStreamRest;
      return true;
    }
    if (total_cost_ < rests_until_ || work.cost < kLeastPassingSquares) return false;
    const auto shares = passing_shares(work.cost * kMostWastedOnSamples);
    const double passing = std::reduce(shares.begin(), shares.end());
    if (passing < kLeastPassingShare || passing * work.cost < kLeastPassingSquares) return false;
    for (std::size_t axis = 0; axis < axes_.size(); ++axis)
      axes_[axis] = shares[axis] > kLeastAxisShare * passing;
    plain_rate_ = rate;
    return true;
  }

 private:
  AxisSet axes_;
  double plain_rate_ = 0;  // The cost of a generation in the jump that turned it on.
  double total_cost_ = 0;
  double rests_until_ = 0;  // A total cost.
};

}  // namespace hashlife::policy
