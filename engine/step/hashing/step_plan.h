#pragma once

#include <span>

#include "engine/kernels/kernel.h"
#include "engine/step/hashing/memo.h"

namespace hashlife {

class Worker;
struct Step;

// Computes some steps in another way than the plain recursion would. StreamLife is one.
class StepVariant {
 public:
  virtual ~StepVariant() = default;
  virtual void compute(Worker& worker, const Step& step, std::span<const Quad> squares,
                       Id* results) = 0;
};

// The corner that a result lies towards when stage 1 is left out.
enum class Lean : std::uint8_t { kNorthWest, kSouthEast };

// What the recursion does with the squares of one level.
struct Step {
  int level = 0;
  // The memo keeps the results under this tag.
  Memo::Tag tag = 0;
  // The steps of stage 1 and stage 2, one level down. The first is null where it is left out, and
  // both are null in the base case.
  const Step* first = nullptr;
  const Step* second = nullptr;
  Lean lean = Lean::kNorthWest;
  // For the base case: how far it goes.
  int generations = 0;
  // Whether stored squares of this level link to their results under this step.
  bool linked = false;
  StepVariant* variant = nullptr;
};

// The steps at every level that together make one jump.
//
// At full speed a level goes twice as far as the level below, by having both stages. A shorter step
// leaves out stage 1 at some levels. Write the generations less one in binary: the low bits count
// the base case's generations, and each higher bit says whether one level has its stage 1.
//
// Steps of 2^k generations meet a gun of period 30 in 15 phases, and the memo learns each apart.
// Under a clock of 15, the levels go 15, 30, 60 generations in place of 16, 32, 64, and meet it in
// one. The first of those is the *beat*. Any split of a step is exact, so a wrong clock only costs
// time.
class StepPlan {
 public:
  // Results at full speed hold for jumps of any length, so they share one tag.
  static constexpr Memo::Tag kFullSpeedTag = 0;

  struct Jump {
    BigInt generations;
    Lean lean = Lean::kNorthWest;
    int clock = 1;  // An odd number.
    friend auto operator<=>(const Jump&, const Jump&) = default;
  };
  // `own` names the whole Jump. The others name its clock, for steps of even and of odd length.
  struct Tags {
    Memo::Tag own;
    std::array<Memo::Tag, 2> clock;
  };

  explicit StepPlan(Budget& budget) : steps_(budget) {}

  // How far the result of a jump lies inside the corner that it leans towards, along both axes.
  static BigInt inset(const Kernel& kernel, const Jump& jump);

  // Plans a jump of a square of `level`, and returns that square's step.
  const Step& make(const Kernel& kernel, const Jump& jump, const Tags& tags, int level);

  // Each comes after the steps that it leads to.
  [[nodiscard]] std::span<Step> steps() { return steps_; }

 private:
  const Step* add(const Step& step) { return &steps_.emplace_back(step); }
  const Step* add_beat(const Kernel& kernel, int clock, const Tags& tags);

  Vector<Step> steps_;
};

}  // namespace hashlife
