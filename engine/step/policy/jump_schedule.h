#pragma once

#include "engine/core/bigint.h"
#include "engine/step/policy/thresholds.h"

namespace hashlife {

// The lengths of jumps: powers of two that seldom fall, so each jump meets the lower levels in the
// same phase as the last and finds its results in the memo. They come in pairs, whose leans cancel.
class JumpSchedule {
 public:
  [[nodiscard]] BigInt length(const BigInt& left) const;
  // `gap` is the cost that the caller would like between whole generations.
  [[nodiscard]] double allowance(double gap) const;

  // A jump of no generations has run out of its allowance.
  void note_jump(const BigInt& generations, double cost, double gap);
  void lengthen_for_streams(double gap);
  void shorten_for_memory(const BigInt& failed_length);

 private:
  [[nodiscard]] double cheap_cost(double gap) const;
  void set_length(int log2);

  int length_log2_ = thresholds::kFirstJumpLog2;
  // Before the length may change. Four of the first length make the total a power of two.
  int jumps_left_ = 4;
  double total_cost_ = 0;
  double last_cost_ = 0;
};

}  // namespace hashlife
