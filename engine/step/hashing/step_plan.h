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
class StepPlan {
 public:
  // Results at full speed hold for jumps of any length, so they share one tag.
  static constexpr Memo::Tag kFullSpeedTag = 0;

  explicit StepPlan(Budget& budget) : steps_(budget) {}

  // How far the result of a jump lies inside the corner that it leans towards, along both axes.
  static BigInt inset(const Kernel& kernel, const BigInt& generations);

  // Plans a jump of a square of `level`, and returns that square's step. `tag` names this number of
  // generations with this lean.
  const Step& make(const Kernel& kernel, const BigInt& generations, Lean lean, Memo::Tag tag,
                   int level);

  // Each comes after the steps that it leads to.
  [[nodiscard]] std::span<Step> steps() { return steps_; }

 private:
  Vector<Step> steps_;
};

}  // namespace hashlife
