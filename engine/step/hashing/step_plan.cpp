#include "engine/step/hashing/step_plan.h"

namespace hashlife {

BigInt StepPlan::inset(const Kernel& kernel, const BigInt& generations) {
  return (((generations - 1) >> kernel.generations_log2()) + 1) << (kernel.level() - 2);
}

const Step& StepPlan::make(const Kernel& kernel, const BigInt& generations, Lean lean,
                           Memo::Tag tag, int level) {
  // Steps point to each other, so the vector must not move.
  steps_.clear();
  steps_.reserve(2 * static_cast<std::size_t>(level));
  const auto add = [this](const Step& step) { return &steps_.emplace_back(step); };

  const BigInt less_one = generations - 1;
  const int low_bits = kernel.generations_log2();
  const int base_generations = static_cast<int>(less_one.low_bits(low_bits)) + 1;
  const Step* full_speed = add({.level = kernel.level(),
                                .tag = kFullSpeedTag,
                                .generations = 1 << low_bits,
                                .linked = true});
  const Step* own =
      base_generations == full_speed->generations
          ? full_speed
          : add({.level = kernel.level(), .tag = tag, .generations = base_generations});
  for (int bit = low_bits; own->level < level; ++bit) {
    const Step* first = less_one.bit(bit) ? full_speed : nullptr;
    const bool at_full_speed = first == own;
    full_speed = add({.level = own->level + 1,
                      .tag = kFullSpeedTag,
                      .first = full_speed,
                      .second = full_speed,
                      .linked = true});
    own = at_full_speed ? full_speed : add({own->level + 1, tag, first, own, lean});
  }
  return *own;
}

}  // namespace hashlife
