#pragma once

#include "engine/step/dense/flat_grid.h"
#include "engine/step/policy/policy.h"

namespace hashlife {

// On a bounded grid, a flat array costs the same for every generation, while a tree may cost far
// less or far more. This gives them turns, each twice as long as the last.
class FlatSwitch {
 public:
  FlatSwitch(const Kernel& kernel, std::size_t memory);

  // Nothing if it is the tree's turn. A stretch may be cut short at `wanted_cost`.
  std::optional<Order> next(const Situation& now, double wanted_cost);
  // The most that one jump of the tree may cost.
  [[nodiscard]] double tree_allowance() const { return costs_ ? turn_ : Order().allowance; }

  // For any stretch but a skip.
  void note(const Order& order, const Outcome& outcome);
  // For a flat grid that did not fit in memory.
  void give_up() { costs_.reset(); }
  // For a tree that did not fit in memory. False if there is no flat grid to turn to.
  bool take_over();

 private:
  std::optional<FlatGrid::Costs> costs_;
  bool started_ = false;
  double turn_ = 0;  // How far the tree may fall behind.
  double behind_ = 0;
  double flat_left_ = 0;  // What is left of the flat grid's turn.
};

}  // namespace hashlife
