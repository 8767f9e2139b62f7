#include "engine/step/hashing/step_plan.h"

namespace hashlife {
namespace {

// The beat takes the place of the step of 2^log2 generations.
struct Beat {
  Beat(const Kernel& kernel, int clock) {
    const int bits = static_cast<int>(std::bit_width(static_cast<unsigned>(clock - 1)));
    log2 = std::max(bits, kernel.generations_log2());
    generations = clock << (log2 - bits);
    level = kernel.level() + log2 - kernel.generations_log2();
  }

  int log2;
  int generations;
  int level;
};

// The generations that the same stages would go with no clock.
BigInt without_clock(const Kernel& kernel, const StepPlan::Jump& jump) {
  if (jump.clock == 1) return jump.generations;
  const Beat beat(kernel, jump.clock);
  return jump.generations +
         jump.generations / beat.generations * ((1 << beat.log2) - beat.generations);
}

}  // namespace

BigInt StepPlan::inset(const Kernel& kernel, const Jump& jump) {
  return (((without_clock(kernel, jump) - 1) >> kernel.generations_log2()) + 1)
         << (kernel.level() - 2);
}

const Step& StepPlan::make(const Kernel& kernel, const Jump& jump, const Tags& tags, int level) {
  const int beat_level = jump.clock == 1 ? 0 : Beat(kernel, jump.clock).level;
  // Steps point to each other, so the vector must not move.
  steps_.clear();
  steps_.reserve(2 * static_cast<std::size_t>(level + beat_level));

  const BigInt less_one = without_clock(kernel, jump) - 1;
  const int low_bits = kernel.generations_log2();
  const int base_generations = static_cast<int>(less_one.low_bits(low_bits)) + 1;
  const Step* full_speed = add({.level = kernel.level(),
                                .tag = kFullSpeedTag,
                                .generations = 1 << low_bits,
                                .linked = jump.clock == 1});
  const Step* own =
      base_generations == full_speed->generations
          ? full_speed
          : add({.level = kernel.level(), .tag = tags.own, .generations = base_generations});
  for (int bit = low_bits; own->level < level; ++bit) {
    if (own->level == beat_level) {
      const Step* unclocked = std::exchange(full_speed, add_beat(kernel, jump.clock, tags));
      if (own == unclocked) own = full_speed;
    }
    const Step* first = less_one.bit(bit) ? full_speed : nullptr;
    const bool at_full_speed = first == own;
    full_speed = add({.level = own->level + 1,
                      .tag = full_speed->tag,
                      .first = full_speed,
                      .second = full_speed,
                      .linked = full_speed->linked});
    own = at_full_speed ? full_speed : add({own->level + 1, tags.own, first, own, jump.lean});
  }
  return *own;
}

// The beat is halved as evenly as can be, down to the base case. Each level then has two steps, one
// generation apart, and both keep both stages, so the result stays in the middle.
const Step* StepPlan::add_beat(const Kernel& kernel, int clock, const Tags& tags) {
  const Beat beat(kernel, clock);
  std::array<const Step*, 2> below{};  // The step of even length, and that of odd length.
  for (int level = kernel.level(); level <= beat.level; ++level) {
    const int shorter = beat.generations >> (beat.level - level);
    std::array<const Step*, 2> here{};
    for (const int length : {shorter, shorter + 1}) {
      here[length % 2] = add({.level = level,
                              .tag = tags.clock[length % 2],
                              .first = below[length / 2 % 2],
                              .second = below[(length + 1) / 2 % 2],
                              .generations = length,
                              .linked = length == shorter});
    }
    below = here;
  }
  return below[beat.generations % 2];
}

}  // namespace hashlife
