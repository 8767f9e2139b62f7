#pragma once

#include "engine/step/policy/policy.h"

namespace hashlife {

// In chaos the memo stops hitting, and hashing is pure cost. This decides when to step dense tiles
// instead, and when to come back.
class TileSwitch {
 public:
  // Nothing if it is hashing's turn.
  std::optional<Order> next(const Situation& now);

  void note_jump(const Outcome& jump);
  // For tiles that did not apply, or did not fit in memory. False if they were ahead, since chaos
  // takes still more room as a tree.
  bool note_failure();
  // For a jump that did not fit in memory. True if tiles had merely given hashing a turn, and now
  // take over again.
  bool take_over();

 private:
  // What the rounds of one stretch have shown.
  struct Rounds {
    double rounds_left = 0;
    double gap = 0;
    std::int64_t rounds = 0;
    double conversion = 0;
    double cost = 0;
    double saved = 0;        // Against what hashing would have spent.
    double saving_rate = 0;  // For a round, smoothed.
  };

  [[nodiscard]] bool looks_promising(const Situation& now) const;
  bool go_on(const TileRound& round);

  Rounds stretch_;
  std::optional<double> hashing_rate_;  // The cost of a generation in the last jump.
  double chaos_ = 0;          // The cost of the latest run of jumps that were spent on chaos.
  bool winning_ = false;      // Tiles were ahead at the end of their last stretch, and go on.
  bool yielded_ = false;      // Tiles were ahead when they gave hashing its turn.
  double debt_ = 0;           // The hashing that is to be done before tiles are tried again.
  double spent_ = 0;          // On tiles, in all.
  double spent_at_turn_ = 0;  // The same when hashing last had a turn.
};

}  // namespace hashlife
