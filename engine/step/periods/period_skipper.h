#pragma once

#include "engine/step/periods/parts.h"
#include "engine/step/way/stepper.h"

namespace hashlife {

// A pattern that repeats is solved for all time, and so is one whose far-apart parts each repeat,
// for as long as they stay apart. This way of stepping spends its allowance on finding those
// periods, or on having the pattern taken apart into its objects. Once it has them, it skips as far
// as they allow. It follows one pattern, and keeps its search from one order to the next.
class PeriodSkipper {
 public:
  // `other_ways` carries out the orders for its experiments.
  PeriodSkipper(CellCounter& counter, Stepper other_ways)
      : counter_(&counter), other_ways_(std::move(other_ways)) {}

  // `take_apart` may be empty.
  Stretch advance(const Start& start, const Order& order, const TakeApart& take_apart = {});

  // Lets go of the search and the parts, and of the memory that they hold.
  void drop_search();

 private:
  Tree run(Tree tree, Kernel kernel, const BigInt& generations);
  Stretch probe_ship(const Start& start, const Order& order);
  void start_search(const Start& start, std::int64_t stride);
  void adopt(const Start& start, std::vector<PeriodicPart> objects);
  void search(double allowance);
  void confirm(const PeriodSearch::Repeat& repeat);
  Stretch skip_whole(const Start& start, const BigInt& limit);
  Stretch skip_parts(const Start& start, const BigInt& limit);

  [[nodiscard]] const Grid& grid() const { return kernel_->rule().grid(); }
  // For experiments on the parts, from the generation at which the search began.
  [[nodiscard]] auto from_start(std::int64_t stride = 1) {
    return [this, stride](const Tree& tree, std::int64_t steps) {
      return run(tree, *kernel_, steps * stride);
    };
  }

  CellCounter* counter_;
  Stepper other_ways_;
  Order experiment_;  // The way and its settings, for the order that is being carried out.
  Work work_;         // On that order so far.

  // The parts as they were when the search began, with the kernel and the generation of that time.
  // The first `solved_` have their motions.
  std::vector<PeriodicPart> parts_;
  std::size_t solved_ = 0;
  bool never_meet_ = false;  // That is proved already, so the envelopes are not needed.
  std::optional<Kernel> kernel_;
  BigInt began_;
  std::optional<PeriodSearch> search_;  // For the first part that is not solved.
  std::int64_t stride_ = 1;

  // The motion of the whole pattern, which holds from a generation on. It has no envelope.
  std::optional<Motion> whole_;
  BigInt whole_from_;
};

}  // namespace hashlife
