#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/core/bigint.h"
#include "engine/step/policy/thresholds.h"

namespace hashlife::policy {

// The longest that is the clock times a power of two, and no more than `most`. Below the clock
// itself, it is a power of two.
inline BigInt longest_aligned(const BigInt& most, int clock) {
  if (most < clock) clock = 1;
  return BigInt(clock) << ((most / clock).bit_width() - 1);
}

// The lengths of jumps: aligned lengths that seldom fall, so each jump meets the lower levels in
// the same phase as the last and finds its results in the memo. They come in pairs, whose leans
// cancel.
class JumpSchedule {
 public:
  // What is left goes in one piece if it is no longer than a pair.
  [[nodiscard]] BigInt length(const BigInt& left, int clock) const {
    return jumps_left_ >= 2 && left <= usual(clock) * 2 ? left : std::min(left, usual(clock));
  }
  [[nodiscard]] BigInt usual(int clock) const {
    return longest_aligned(BigInt::power_of_two(length_log2_), clock);
  }

  // `gap` is the cost that the caller would like between whole generations.
  [[nodiscard]] double allowance(double gap) const {
    if (length_log2_ <= kFirstJumpLog2) return std::numeric_limits<double>::infinity();
    return kOverrunFactor * std::max(cheap_cost(gap), last_cost_);
  }

  // A jump of no generations has run out of its allowance.
  void note_jump(const BigInt& generations, int clock, double cost, double gap) {
    // The doublings that a trivial jump makes at once, which grow slowly with the length.
    const int stride = 2 + length_log2_ / kDoublingsPerExtraStride;
    const bool cheap = cost < cheap_cost(gap);
    total_cost_ += cost;
    last_cost_ = generations == 0 ? cost / 2 : cost;
    if (generations == 0) {
      if (length_log2_ > kFirstJumpLog2)
        set_length(std::max(length_log2_ - stride - 1, kFirstJumpLog2));
      return;
    }

    // A short piece counts for nothing, and a pair in one piece for two.
    jumps_left_ -= generations < usual(clock) ? 0 : (generations < usual(clock) * 2 ? 1 : 2);
    if (jumps_left_ <= 0)
      set_length(length_log2_ + (!cheap ? 0 : (cost < kTrivialPerDoubling * stride ? stride : 1)));
  }

  void lengthen_for_streams(double gap, const BigInt& left) {
    const int most = std::clamp((left / kStreamTrialsInLeft).bit_width() - 1 - length_log2_, 0,
                                kMostDoublingsForStreams);
    set_length(length_log2_ + std::clamp(std::ilogb(gap / (last_cost_ + 1)), 0, most));
  }

  void shorten_for_memory(const BigInt& failed_length) {
    set_length(std::max(failed_length.bit_width() - 1 - kShorteningLog2, kShortestJumpLog2));
  }

 private:
  [[nodiscard]] double cheap_cost(double gap) const {
    return std::max(gap, total_cost_ * kCheapPart);
  }

  void set_length(int log2) {
    length_log2_ = log2;
    jumps_left_ = 2;
  }

  int length_log2_ = kFirstJumpLog2;
  // Before the length may change. Four of the first length make the total a power of two.
  int jumps_left_ = 4;
  double total_cost_ = 0;
  double last_cost_ = 0;
};

}  // namespace hashlife::policy
