#pragma once

#include <functional>
#include <optional>

#include "engine/step/hashing/hashing.h"
#include "engine/step/periods/period_skipper.h"
#include "engine/step/policy/jump_schedule.h"
#include "engine/step/policy/stream_switch.h"
#include "engine/step/policy/tile_switch.h"
#include "engine/tree/tree.h"

namespace hashlife {

// The whole generations that the driver passes on its way.
struct Waypoints {
  // The work between them, in squares: some seconds' worth. A long run takes longer strides.
  static constexpr std::uint64_t kUsualGap = std::uint64_t{1} << 24;

  std::function<void(const Tree&, const BigInt& generations_left)> visit;
  std::uint64_t gap = kUsualGap;
};

// Advances trees on the endless plane by any number of generations. In mid-jump no one generation
// exists as a whole, so the driver goes in jumps that double while they stay cheap. Between them it
// has a whole tree, and may turn to dense stepping or skip whole periods.
class Driver {
 public:
  Driver(Store& store, std::size_t threads);

  Tree advance(Tree tree, const Kernel& kernel, const BigInt& generations,
               const Waypoints& waypoints = {});

  // Lets go of the trees that it keeps in case the last pattern is passed in again.
  void forget_pattern();

  // What each way of stepping has done so far.
  [[nodiscard]] std::uint64_t computed_squares() const { return hashing_.work().squares; }
  [[nodiscard]] std::uint64_t dense_rounds() const { return dense_.rounds(); }
  // The time for both, and for any other stepping that was added, in squares.
  [[nodiscard]] double cost() const {
    return static_cast<double>(computed_squares()) + dense_.cost() + added_cost_;
  }
  void add_cost(double squares) { added_cost_ += squares; }

  ThreadPool& pool() { return pool_; }

 private:
  void take_up(const Tree& tree, const Kernel& kernel);
  BigInt jump(Tree& tree, const Kernel& kernel, const BigInt& left, std::uint64_t gap);

  ThreadPool pool_;
  Hashing hashing_;
  DenseStepping dense_;
  double added_cost_ = 0;

  // What is known of the pattern that the last call returned, which a series passes in again.
  Tree last_tree_;
  std::optional<Rule> last_rule_;
  JumpSchedule schedule_;
  StreamSwitch streams_;
  std::optional<PeriodSkipper> shortcut_;
  int setbacks_ = 0;
  bool advancing_ = false;
};

}  // namespace hashlife
