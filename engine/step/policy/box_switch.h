#pragma once

#include <cmath>

#include "engine/step/policy/policy.h"
#include "engine/step/policy/thresholds.h"
#include "engine/step/way/costs.h"

namespace hashlife::policy {

// Under Larger than Life at long range, a base case is far larger than most patterns, and its
// neighbours overlap it. So an array of the pattern's box is cheaper, unless that is mostly empty.
class BoxSwitch {
 public:
  // A stretch may be cut short at `wanted_cost`.
  [[nodiscard]] std::optional<Order> next(const Situation& now, double wanted_cost) const {
    if (given_up_ || !now.kernel.long_range()) return std::nullopt;
    const Rule& rule = now.kernel.rule();
    const Rect box = now.pattern.box();
    const Rect rect = box.widened(rule.range());
    const double cells = (rect.width * rect.height).approximately();
    const double spare = cells - std::ldexp(kBaseCasesInBox, 2 * now.kernel.level());
    const auto sparse = [&](const auto& leaves) {
      return std::ldexp(leaves.count, 2 * rule.leaf_level()) < spare * kCrowdedShare;
    };
    if (spare > 0 && sparse(now.pattern.leaves(sparse))) return std::nullopt;

    // Beyond an edge lie copies of the pattern, which would swell the box.
    const Rect area = rule.grid().area();
    const BigInt limit = rule.grid().room_around(box, now.left * rule.range()) / rule.range();
    if (limit == 0 && area.width * area.height > kBaseCasesInGrid << 2 * now.kernel.level())
      return std::nullopt;

    const double conversion = costs::kFlatSetUp + cells * costs::kPatchCellConversion;
    return Order{Way::kTiles, std::max(limit, BigInt(1)),
                 std::min({now.gap, wanted_cost, cells * kLongestBoxStretch}) +
                     kConversionsBeforeRetrial * conversion};
  }

  // For a box that did not fit in memory, or could not be stepped.
  void give_up() { given_up_ = true; }

 private:
  bool given_up_ = false;
};

}  // namespace hashlife::policy
