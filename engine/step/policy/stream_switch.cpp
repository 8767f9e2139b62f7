#include "engine/step/policy/stream_switch.h"

#include <numeric>

namespace hashlife {
namespace {

// Fewer squares are too small a sample, and too little to save.
constexpr std::uint64_t kLeastEvidence = 24000;

// Near machines most layered squares do not part, even where layers win many times over.
constexpr std::uint64_t kLayeredPerParted = 64;

// Each trial that fails waits until the work has grown this many times.
constexpr std::uint64_t kRest = 4;

}  // namespace

bool StreamSwitch::note_jump(const Work& work, const BigInt& generations) {
  squares_ += work.squares;
  const double rate = static_cast<double>(work.squares) / generations.approximately();
  if (axes_.any()) {
    const bool pays = work.parted * kLayeredPerParted >= work.layered && rate < plain_rate_;
    if (pays || work.layered < kLeastEvidence / 8) return false;
    axes_.reset();
    rests_until_ = squares_ * kRest;
    return true;
  }
  const std::uint64_t passing = std::reduce(work.passing.begin(), work.passing.end());
  if (squares_ < rests_until_ || passing < kLeastEvidence || 2 * passing < work.squares) {
    return false;
  }
  for (std::size_t axis = 0; axis < axes_.size(); ++axis) {
    axes_[axis] = 8 * work.passing[axis] > passing;
  }
  plain_rate_ = rate;
  return true;
}

}  // namespace hashlife
