#pragma once

#include "engine/step/policy/flat_switch.h"
#include "engine/step/policy/jump_schedule.h"
#include "engine/step/policy/period_switch.h"
#include "engine/step/policy/stream_switch.h"
#include "engine/step/policy/tile_switch.h"

namespace hashlife {

// The policy that users get. It asks one switch for each way of stepping whether that is due, and
// otherwise hashes. Its numbers are all in thresholds.h.
class AdaptivePolicy : public Policy {
 public:
  AdaptivePolicy(const Kernel& kernel, std::size_t memory) : flat_(kernel, memory) {}

  Order next(const Situation& now) override;
  void note(const Order& order, const Outcome& outcome, const Situation& now) override;
  bool retry(const Order& order) override;

 private:
  [[nodiscard]] Order jump(const Situation& now) const;
  void note_jump(const Outcome& outcome, const Situation& now);

  PeriodSwitch periods_;
  FlatSwitch flat_;
  TileSwitch tiles_;
  StreamSwitch streams_;
  JumpSchedule schedule_;
  // The way that has just run out of memory, and has yet to succeed since.
  std::optional<Way> failed_way_;
  int shortenings_ = 0;
};

}  // namespace hashlife
