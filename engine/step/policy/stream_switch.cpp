#include "engine/step/policy/stream_switch.h"

#include <numeric>

#include "engine/step/policy/thresholds.h"

namespace hashlife {

using namespace thresholds;  // NOLINT(google-build-using-namespace)

bool StreamSwitch::note_jump(const Outcome& jump, PatternProbe& pattern) {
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
  const auto shares = pattern.passing_shares(work.cost * kMostWastedOnSamples);
  const double passing = std::reduce(shares.begin(), shares.end());
  if (passing < kLeastPassingShare || passing * work.cost < kLeastPassingSquares) return false;
  for (std::size_t axis = 0; axis < axes_.size(); ++axis)
    axes_[axis] = shares[axis] > kLeastAxisShare * passing;
  plain_rate_ = rate;
  return true;
}

}  // namespace hashlife
