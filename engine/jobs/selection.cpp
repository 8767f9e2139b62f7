#include "engine/jobs/selection.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include "engine/core/limits.h"
#include "engine/core/printable.h"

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
        now_(start) {}

  std::optional<Pattern> run() {
    std::optional<Pattern> before;
    while (const auto generation = cursor_.next()) {
      now_ = now_.advance(*generation - now_.generation(), watch_);
      const Pattern selected = selection_.of(now_);
      if (condition_.holds(selected.population())) return now_;
      // Without a region, what has died stays dead.
      if (!selection_.region && !selected.bounding_box()) break;
      if (!selection_.region && asks_for_death()) {
        skip_to_death();
      } else if (!selected.bounding_box() || before == selected) {
        skip_to_change();
      }
      before = selected;
    }
    return std::nullopt;
  }

 private:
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

  const Selection& selection_;
  const Condition& condition_;
  const Watch& watch_;
  Generations::Cursor cursor_;
  BigInt last_;
  Pattern now_;
};

}  // namespace

Pattern Selection::of(const Pattern& pattern) const {
  const Pattern part = region ? pattern.cropped(*region) : pattern;
  return live ? part.live() : part;
}

Condition Condition::parse(const std::string& text) {
  std::string bare = absl::AsciiStrToLower(text);
  std::erase(bare, ' ');
  absl::string_view rest = bare;
  if (absl::ConsumePrefix(&rest, "population") || absl::ConsumePrefix(&rest, "pop")) {
    using enum Relation;
    for (const auto& [sign, relation, offset] : {std::tuple(">=", kAbove, -1),
                                                 {"<=", kBelow, 1},
                                                 {"==", kEqual, 0},
                                                 {">", kAbove, 0},
                                                 {"<", kBelow, 0},
                                                 {"=", kEqual, 0}}) {
      if (!absl::ConsumePrefix(&rest, sign)) continue;
      if (const auto count = parse_number(std::string{rest}); count && *count >= 0)
        return {relation, *count + offset};
      break;
    }
  }
  throw Error(Failure::kUsage,
              "a condition is 'population>N', 'population<N' or 'population=N', in quotes in a "
              "shell, and not " +
                  excerpt(text));
}

bool Condition::holds(const BigInt& population) const {
  if (relation == Relation::kEqual) return population == count;
  return relation == Relation::kBelow ? population < count : population > count;
}

std::string Condition::str() const {
  return std::string("population") + "<=>"[static_cast<int>(relation)] + count.str();
}

std::optional<Pattern> first_where(const Pattern& start, const Generations& generations,
                                   const Selection& selection, const Condition& condition,
                                   const Watch& watch) {
  return ConditionSearch(start, generations, selection, condition, watch).run();
}

Error never_met(const Condition& condition, const Generations& generations, const Pattern& start) {
  return {Failure::kNeverMet,
          absl::StrCat(condition.str(), " holds at none of the generations asked for, up to ",
                       generations.from(start.generation()).last()->str())};
}

}  // namespace hashlife
