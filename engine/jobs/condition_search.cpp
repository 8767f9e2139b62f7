#include "engine/analysis/settled.h"
#include "engine/api/state.h"
#include "engine/core/limits.h"
#include "engine/jobs/selection.h"

namespace hashlife {
namespace {

class ConditionSearch {
 public:
  ConditionSearch(const Pattern& start, const Generations& generations, const Selection& selection,
                  const Condition& condition, const Watch& watch)
      : selection_(selection),
        condition_(condition),
        watch_(watch),
        cursor_(generations.from(start.generation())),
        last_(*cursor_.last()),
        now_(start),
        has_curve_(has_population_curve(Pattern::State::of(start).kernel())) {}

  std::optional<Pattern> run() {
    while (const auto generation = cursor_.next()) {
      now_ = now_.advance(*generation - now_.generation(), watch_);
      const Pattern selected = selection_.of(now_);
      if (condition_.holds(selected.population())) return now_;
      // Without a region, what has died stays dead.
      if (!selection_.region && !selected.bounding_box()) break;
      const bool unchanged = std::exchange(before_, selected) == selected;
      if (!selection_.region && asks_for_death()) {
        skip_to_death();
      } else if (!selected.bounding_box() || unchanged) {
        skip_to_change();
      } else if (selects_all_cells() && cursor_.comes_to(*generation + 1)) {
        skip_by_populations();
      }
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] bool selects_all_cells() const {
    return !selection_.region && (!selection_.live || now_.states() == 2);
  }
  [[nodiscard]] bool asks_for_death() const {
    return condition_.holds(0) && condition_.relation != Condition::Relation::kAbove &&
           !condition_.holds(1);
  }

  // Longer and longer strides find a generation at which it is dead, and then shorter ones the last
  // at which it is not.
  void skip_to_death() {
    bool bracketed = false;
    for (BigInt stride = 1; stride > 0 && now_.generation() < last_;
         stride = bracketed ? stride >> 1 : stride * 2) {
      const Pattern later = now_.advance(std::min(stride, last_ - now_.generation()), watch_);
      if (selection_.of(later).bounding_box()) {
        now_ = later;
      } else {
        bracketed = true;
      }
    }
    cursor_.skip_to(now_.generation() + 1);
  }

  void skip_to_change() {
    const auto box = now_.bounding_box();
    // With no region, nothing can change unless something within reach of the cells does first.
    const Rect region = selection_.region ? *selection_.region : box->widened(limits::kRange);
    const auto change = now_.first_change(region, last_ - now_.generation());
    cursor_.skip_to(change ? now_.generation() + *change : last_ + 1);
  }

  // For a condition on all the cells, which does not hold now. It passes over the generations that
  // follow in which it does not hold either.
  void skip_by_populations() {
    const BigInt& now = now_.generation();
    if (unmet_.end != now) unmet_ = {now, now};
    const BigInt passed = now - unmet_.first;
    unmet_.end = now + (passed >= kFirstVisits && has_curve_ ? unmet_from_now(passed) : 1);
    if (!unmet_.period_end && passed >= unmet_.next_try) look_for_period(passed);
    cursor_.skip_to(unmet_.period_end && unmet_.end >= *unmet_.period_end ? last_ + 1 : unmet_.end);
  }

  // Counting many generations at once is far quicker than making each. Their number grows with
  // those that were passed, so little is wasted beyond the answer.
  std::int64_t unmet_from_now(const BigInt& passed) {
    constexpr std::int64_t kFewest = 64;
    constexpr std::int64_t kMost = std::int64_t{1} << 17;
    const BigInt count =
        std::min(std::clamp(passed / 4, BigInt(kFewest), BigInt(kMost)), last_ - now_.generation());
    const Pattern::State& state = Pattern::State::of(now_);
    const Kernel kernel = state.kernel();
    if (kernel.odd()) return 1;
    const std::vector<std::int64_t> curve =
        state.engine->population_curve(state.file.cells, kernel, *count.to_int64());
    has_curve_ = !curve.empty();
    // Equal cells at the next visit would not mean that they stand still.
    before_.reset();
    return 1 + (std::ranges::find_if(curve, std::bind_front(&Condition::holds, &condition_)) -
                curve.begin());
  }

  // A pattern that has settled shows all its populations within one period. A try may cost about
  // the least that the generations passed can have cost.
  void look_for_period(const BigInt& passed) {
    constexpr double kCostOfVisit = 32;
    unmet_.next_try = passed * 4;
    const Pattern::State& state = Pattern::State::of(now_);
    const double allowance = passed.approximately() * (has_curve_ ? 1 : kCostOfVisit);
    try {
      const auto period = state.engine->with_simulator(
          state.file.rule, now_.generation(),
          [&](Simulator& sim) { return population_period(sim, state.file.cells, allowance); });
      if (period) unmet_.period_end = now_.generation() + *period;
    } catch (const Error& error) {
      // The search can go on without a period.
      if (error.failure() != Failure::kMemory) throw;
    }
  }

  // So many generations are visited one by one first, since many a search ends there.
  static constexpr std::int64_t kFirstVisits = 8;

  // The condition holds at none of the generations from `first` to before `end`.
  struct Unmet {
    BigInt first;
    BigInt end = -1;
    // If `end` comes as far as this, it never holds.
    std::optional<BigInt> period_end;
    BigInt next_try = kFirstVisits;
  };

  const Selection& selection_;
  const Condition& condition_;
  const Watch& watch_;
  Generations::Cursor cursor_;
  BigInt last_;
  Pattern now_;
  bool has_curve_;
  std::optional<Pattern> before_;  // The selected cells of the last visit.
  Unmet unmet_;
};

}  // namespace

std::optional<Pattern> first_where(const Pattern& start, const Generations& generations,
                                   const Selection& selection, const Condition& condition,
                                   const Watch& watch) {
  return ConditionSearch(start, generations, selection, condition, watch).run();
}

}  // namespace hashlife
