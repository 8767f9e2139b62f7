#include "engine/jobs/selection.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>

#include "engine/core/printable.h"

namespace hashlife {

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

Error never_met(const Condition& condition, const Generations& generations, const Pattern& start) {
  return {Failure::kNeverMet,
          absl::StrCat(condition.str(), " holds at none of the generations asked for, up to ",
                       generations.from(start.generation()).last()->str())};
}

}  // namespace hashlife
