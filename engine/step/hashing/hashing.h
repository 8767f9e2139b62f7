#pragma once

#include <map>

#include "engine/step/hashing/recursion.h"
#include "engine/step/way/stepper.h"

namespace hashlife {

// Plain Hashlife as a way of stepping: one jump, which is one call of the recursion. It goes the
// whole limit, or nowhere if the allowance runs out first.
class Hashing {
 public:
  // Every tag of a plan is even, so a variant may use the odd one after it. These two are for it as
  // well.
  static constexpr std::array<Memo::Tag, 2> kSpareTags = {2, 3};

  Hashing(Store& store, ThreadPool& pool)
      : memo_(store), recursion_(memo_, pool), plan_(store.budget()), tag_bytes_(store.budget()) {}

  void shrink_memo() { memo_.shrink(); }

  Stretch advance(const Start& start, const Order& order) {
    return jump(start, order, [](StepPlan& /*plan*/) {});
  }
  // The same, once `adapt` has had the chance to put variants into the plan.
  Stretch jump(const Start& start, const Order& order, absl::FunctionRef<void(StepPlan&)> adapt);

  // For those who walk the recursion themselves: the step at full speed, with no clock, for a
  // square of that level. It is valid until the next jump.
  const Step& plan_full_speed(const Kernel& kernel, int level);

  [[nodiscard]] int clock() const { return clock_; }
  Recursion& recursion() { return recursion_; }

 private:
  // A jump, and whether it starts on an odd generation. Jumps of no generations stand for the two
  // tags of a clock.
  using TagKey = std::pair<StepPlan::Jump, bool>;

  void prepare_memo(const Kernel& kernel, int clock);
  StepPlan::Tags tags_for(const StepPlan::Jump& jump, bool odd);

  Memo memo_;
  Recursion recursion_;
  StepPlan plan_;
  std::optional<Rule> rule_;  // The memo holds the results of this rule.
  int clock_ = 1;             // The links hold the results under this clock.
  std::map<TagKey, Memo::Tag> tags_;
  Charge tag_bytes_;
  Lean lean_ = Lean::kNorthWest;
};

}  // namespace hashlife
