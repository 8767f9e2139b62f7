#pragma once

#include <cstdint>

#include "engine/core/bigint.h"
#include "engine/step/way/work.h"

namespace hashlife {

// Layers cost up to twice as much as plain squares unless streams of ships pass each other. This
// turns them on and off between jumps.
class StreamSwitch {
 public:
  // None while it is off.
  [[nodiscard]] AxisSet axes() const { return axes_; }

  // True if it has turned.
  bool note_jump(const Work& work, const BigInt& generations);

 private:
  AxisSet axes_;
  double plain_rate_ = 0;      // The squares for a generation, in the jump that turned it on.
  std::uint64_t squares_ = 0;  // Of all jumps.
  std::uint64_t rests_until_ = 0;
};

}  // namespace hashlife
