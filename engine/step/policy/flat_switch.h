#pragma once

#include "engine/step/dense/flat_grid.h"
#include "engine/step/policy/policy.h"
#include "engine/step/policy/thresholds.h"

namespace hashlife::policy {

// On a bounded grid, a flat array costs the same for every generation, while a tree may cost far
// less or far more. This gives them turns, each twice as long as the last.
class FlatSwitch {
 public:
  FlatSwitch(const Kernel& kernel, std::size_t memory) : costs_(FlatGrid::costs_for(kernel)) {
    if (costs_ && costs_->bytes > kMostFlatMemory * static_cast<double>(memory)) costs_.reset();
    if (costs_) turn_ = kFirstTreeTurn + costs_->conversion;
  }

  // Nothing if it is the tree's turn. A stretch may be cut short at `wanted_cost`.
  std::optional<Order> next(const Situation& now, double wanted_cost) {
    if (!costs_) return std::nullopt;
    if (!std::exchange(started_, true)) {
      const Rule& rule = now.kernel.rule();
      const auto sparse = [most = kCrowdedShare * rule.grid().leaves(rule.leaf_level())](
                              const auto& leaves) { return leaves.count < most; };
      if (!sparse(now.pattern.leaves(sparse))) take_over();
    }
    if (flat_left_ <= 0) return std::nullopt;
    const double longest = std::max(now.gap, kConversionsPerStretch * costs_->conversion);
    return Order{Way::kFlatGrid, now.left,
                 std::min({flat_left_, longest,
                           wanted_cost + kConversionsBeforeRetrial * costs_->conversion})};
  }

  // The most that one jump of the tree may cost.
  [[nodiscard]] double tree_allowance() const { return costs_ ? turn_ : Order().allowance; }

  // For any stretch of a way that does its own stepping.
  void note(const Order& order, const Outcome& outcome) {
    if (!costs_) return;
    if (order.way == Way::kFlatGrid) {
      flat_left_ -= outcome.work.cost;
      return;
    }
    behind_ = std::max(
        behind_ + outcome.work.cost - costs_->generation * outcome.generations.approximately(),
        0.0);
    if (behind_ >= turn_) take_over();
  }

  // For a flat grid that did not fit in memory.
  void give_up() { costs_.reset(); }
  // Begins the flat grid's turn, also for a tree that did not fit in memory. False if there is no
  // flat grid to turn to.
  bool take_over() {
    behind_ = 0;
    turn_ *= 2;
    flat_left_ = kFlatPerTreeTurn * turn_;
    return costs_.has_value();
  }

 private:
  std::optional<FlatGrid::Costs> costs_;

  bool started_ = false;
  double turn_ = 0;  // How far the tree may fall behind.
  double behind_ = 0;
  double flat_left_ = 0;  // What is left of the flat grid's turn.
};

}  // namespace hashlife::policy
