#include "tests/support/policies.h"

#include "tests/support/fixtures.h"

namespace hashlife::testing {
namespace {

class ScriptedPolicy : public Policy {
 public:
  using Script = std::function<Order(const BigInt& left, bool stuck)>;

  explicit ScriptedPolicy(Script script) : script_(std::move(script)) {}

  Order next(const Situation& now) override { return script_(now.left, stuck_); }
  void note(const Order& /*order*/, const Outcome& outcome, const Situation& /*now*/) override {
    stuck_ = outcome.generations == 0;
  }
  bool retry(const Order& /*order*/) override { return false; }

 private:
  Script script_;
  bool stuck_ = false;
};

Driver::MakePolicy following(const ScriptedPolicy::Script& script) {
  return [script](const Kernel& /*kernel*/) { return std::make_unique<ScriptedPolicy>(script); };
}

}  // namespace

Driver::MakePolicy forced(Way way) {
  return following([=](const BigInt& left, bool stuck) {
    if (stuck) return Order{Way::kHashing, std::min(left, BigInt(9))};
    Order order = {.way = way,
                   .limit = left,
                   .axes = kEveryAxis,
                   .search = {.restart = true, .longest_period = 40}};
    if (way == Way::kPeriods || way == Way::kShipProbe) order.allowance = 3000;
    return order;
  });
}

Driver::MakePolicy at_random(std::mt19937_64& random) {
  return following([&random](const BigInt& left, bool /*stuck*/) {
    const BigInt limit = below(random, 3) == 0 ? left : 1 + below(random, 1 << below(random, 12));
    return Order{.way = static_cast<Way>(below(random, kWayCount)),
                 .limit = std::min(limit, left),
                 .allowance = static_cast<double>(1 << below(random, 14)),
                 .collect_first = below(random, 9) == 0,
                 .from_start = below(random, 9) == 0,
                 .aside = below(random, 2) == 0,
                 .clock = below(random, 2) == 0
                              ? 1
                              : 1 + 2 * static_cast<int>(below(random, 1 << below(random, 8))),
                 .axes = below(random, 16),
                 .search = {static_cast<Way>(below(random, kDirectWayCount)), below(random, 2) == 0,
                            1 + below(random, 3), below(random, 40), below(random, 3) == 0}};
  });
}

}  // namespace hashlife::testing
