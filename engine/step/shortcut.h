#pragma once

#include <cstdint>
#include <optional>

#include "engine/step/jumper.h"
#include "engine/step/period.h"

namespace hashlife {

// A pattern that repeats is solved for all time. The memo soon learns one that stays in place, but
// a large spaceship meets the grid at ever new offsets. So while a pattern travels without growing,
// this spends work on finding its period: the more, the farther off the goal is.
class Shortcut {
 public:
  Shortcut(Jumper& jumper, const Kernel& kernel) : jumper_(&jumper), kernel_(&kernel) {}

  // Follows a jump that cost `work` squares. If the pattern repeats, moves `tree` on by all the
  // whole periods that fit and returns their generations; otherwise 0.
  BigInt skip(Tree& tree, std::uint64_t work, const BigInt& done, const BigInt& left);

  // Lets go of the search's memory for good. False if it held none.
  bool give_up();

 private:
  bool travels(const Tree& tree, const BigInt& done);
  std::optional<std::int64_t> search(const Tree& tree);

  Jumper* jumper_;
  const Kernel* kernel_;
  std::optional<PeriodSearch> search_;
  bool over_ = false;
  double work_ = 0;
  double work_at_start_ = 0;  // Of the present search.
  double credit_ = 0;
  BigInt measured_at_;
  std::optional<Rect> box_;
  bool travels_ = false;
};

}  // namespace hashlife
