#pragma once

#include "engine/step/policy/policy.h"

namespace hashlife {

// Turns StreamLife on between jumps when samples show mostly ships that pass each other, and off
// again when it does not pay.
class StreamSwitch {
 public:
  // None while it is off.
  [[nodiscard]] AxisSet axes() const { return axes_; }

  // True if it has turned on or off.
  bool note_jump(const Outcome& jump, PatternProbe& pattern);

 private:
  AxisSet axes_;
  double plain_rate_ = 0;  // The cost of a generation in the jump that turned it on.
  double total_cost_ = 0;
  double rests_until_ = 0;  // A total cost.
};

}  // namespace hashlife
