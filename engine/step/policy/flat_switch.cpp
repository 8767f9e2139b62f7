#include "engine/step/policy/flat_switch.h"

#include "engine/step/policy/thresholds.h"

namespace hashlife {

using namespace thresholds;  // NOLINT(google-build-using-namespace)

FlatSwitch::FlatSwitch(const Kernel& kernel, std::size_t memory)
    : costs_(FlatGrid::costs_for(kernel)) {
  if (costs_ && costs_->bytes > kMostFlatMemory * static_cast<double>(memory)) costs_.reset();
  if (costs_) turn_ = kFirstTreeTurn + costs_->conversion;
}

std::optional<Order> FlatSwitch::next(const Situation& now, double wanted_cost) {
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

void FlatSwitch::note(const Order& order, const Outcome& outcome) {
  if (!costs_) return;
  if (order.way == Way::kFlatGrid) {
    flat_left_ -= outcome.work.cost;
    return;
  }
  behind_ = std::max(
      behind_ + outcome.work.cost - costs_->generation * outcome.generations.approximately(), 0.0);
  if (behind_ >= turn_) take_over();
}

bool FlatSwitch::take_over() {
  behind_ = 0;
  turn_ *= 2;
  flat_left_ = kFlatPerTreeTurn * turn_;
  return costs_.has_value();
}

}  // namespace hashlife
