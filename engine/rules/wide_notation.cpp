// The notations of Larger than Life.
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <functional>
#include <limits>
#include <set>
#include <string>
#include <vector>

#include "engine/core/limits.h"
#include "engine/rules/notation.h"
#include "engine/rules/scanner.h"
#include "engine/rules/wide_shape.h"

namespace hashlife {
namespace {

// An interval of neighbour counts, with both ends included.
using Span = std::pair<std::int64_t, std::int64_t>;

// A rule as it was written.
struct Spelling {
  std::int64_t range = 0;
  std::int64_t states = 0;
  // Whether the centre is counted. The notation with lists has no such field.
  std::optional<bool> middle;
  std::vector<Span> survival;
  std::vector<Span> birth;
  std::string shape = "m";
};

// Reads the short notations, 5,34,45,34,58 and r5b34t45s34t58. The numbers are the range, the least
// and greatest count for birth, and the same for survival. `marks` are the texts before each.
std::optional<Spelling> read_five_numbers(Scanner text, std::array<const char*, 5> marks) {
  std::array<std::int64_t, 5> numbers{};
  for (std::size_t i = 0; i < marks.size(); ++i) {
    const auto read = text.take(marks[i]) ? text.number() : std::nullopt;
    if (!read) return std::nullopt;
    numbers[i] = *read;
  }
  if (!text.done()) return std::nullopt;
  return Spelling{numbers[0], 0, true, {{numbers[3], numbers[4]}}, {{numbers[1], numbers[2]}}};
}

[[noreturn]] void refuse_form() {
  refuse_rule("is not of the form R5,C0,M1,S34..58,B34..45,NM or R2,C2,S6-9,12,B7-8");
}

// Reads a list of counts and intervals, such as 6-9,12, and also consumes the comma after it.
std::vector<Span> take_spans(Scanner& text) {
  std::vector<Span> spans;
  while (const auto least = text.number()) {
    const auto most = text.take("..") || text.take("-") ? text.number() : least;
    if (!most) refuse_form();
    spans.emplace_back(*least, *most);
    if (!text.take(",")) break;
  }
  if (spans.empty()) text.take(",");
  return spans;
}

std::optional<Spelling> read_fields(Scanner text) {
  const auto range = text.take("r") ? text.number() : std::nullopt;
  if (!range || !text.take(",")) return std::nullopt;
  const auto states = text.take("c") ? text.number() : std::nullopt;
  if (!states || !text.take(",")) refuse_form();
  Spelling rule = {*range, *states};
  if (text.take("m0,")) {
    rule.middle = false;
  } else if (text.take("m1,")) {
    rule.middle = true;
  }
  if (!text.take("s")) refuse_form();
  rule.survival = take_spans(text);
  if (!text.take("b")) refuse_form();
  rule.birth = take_spans(text);
  if (rule.middle && (rule.survival.size() != 1 || rule.birth.size() != 1)) refuse_form();
  if (text.done()) return rule;
  if (!text.take("n") || text.done()) refuse_form();
  rule.shape = text.rest;
  return rule;
}

using Spans = std::vector<Span>;

// In rising order, with those that touch joined.
Spans joined(Spans spans) {
  std::ranges::sort(spans);
  Spans result;
  for (const auto& [least, most] : spans) {
    if (result.empty() || least > result.back().second + 1) result.emplace_back(least, most);
    result.back().second = std::max(result.back().second, most);
  }
  return result;
}

bool has_count(const Spans& spans, std::int64_t count) {
  return std::ranges::any_of(
      spans, [&](const Span& span) { return span.first <= count && count <= span.second; });
}

std::string counts_text(const Spans& spans, bool as_list) {
  std::string text;
  for (const auto& [least, most] : spans) {
    absl::StrAppend(&text, text.empty() ? "" : ",", least);
    if (!as_list || most > least) absl::StrAppend(&text, as_list ? "-" : "..", most);
  }
  return text;
}

// A Larger than Life rule whose counts have been checked against its neighbourhood. It gives the
// rule's canonical name, and the forms that the kernels take.
//
// They count from 0 in empty space, and with the cell itself. Such a count is called a sum here.
class CountingRule {
 public:
  explicit CountingRule(Spelling rule) : rule_(std::move(rule)) {
    wide_.range = static_cast<int>(rule_.range);
    wide_.states = std::max(static_cast<int>(rule_.states), 2);
    const WideShape shape = wide_shape(rule_.shape, wide_.range, wide_.states);
    wide_.weights = shape.weights;
    const auto& values = shape.state_weights;
    for (std::size_t state = 0; state < values.size(); ++state)
      wide_.values[state] = static_cast<std::int8_t>(values[state] - values[0]);
    std::int64_t gains = 0;
    std::int64_t losses = 0;
    for (const int weight : wide_.weights) (weight > 0 ? gains : losses) += weight;
    const auto [lowest, highest] = std::ranges::minmax(wide_.values);
    sums_ = {gains * lowest + losses * highest, gains * highest + losses * lowest};
    full_ = (gains + losses) * wide_.values[1];
    in_empty_space_ = (gains + losses) * values[0];
    live_bonus_ = shape.live_bonus - (rule_.middle.value_or(false) || shape.weighs_centre ? 0 : 1);

    // Golly allows counts up to the size of the shape including its centre, even in a rule that
    // does not count the centre.
    const std::int64_t most_count = gains * std::ranges::max(values) + shape.live_bonus;
    for (Spans* spans : {&rule_.birth, &rule_.survival}) {
      for (const auto& [least, most] : *spans) {
        if (most > most_count)
          refuse_rule(absl::StrCat("has a neighbour count above ", most_count));
        if (least > most) refuse_rule("has a range of counts that runs backwards");
      }
      *spans = joined(*spans);
    }
    if (std::max(-sums_.first, sums_.second) >= std::numeric_limits<int>::max() / 2)
      refuse_rule("has weights that add up to more than 2^30");
    if (lives(false, 0) && states() > 2)
      refuse_rule("has B0 and more than two states, so empty space gives birth");
  }

  [[nodiscard]] int states() const { return wide_.states; }

  [[nodiscard]] std::string name() const {
    const bool lists = !rule_.middle;
    const std::string shape = absl::AsciiStrToUpper(rule_.shape.substr(0, 1)) +
                              absl::StrReplaceAll(rule_.shape.substr(1), {{"h", "H"}});
    return absl::StrCat("R", rule_.range, ",C", lists || states() > 2 ? states() : 0,
                        lists ? "" : (*rule_.middle ? ",M1" : ",M0"), ",S",
                        counts_text(rule_.survival, lists), ",B", counts_text(rule_.birth, lists),
                        lists && shape == "M" ? "" : ",N" + shape);
  }

  // At range 1 most rules fit the 3x3 block, and so can use the faster kernels for that.
  [[nodiscard]] Transition transition() const {
    const bool dying_cells_count =
        std::any_of(wide_.values.begin() + 2, wide_.values.end(), std::identity());
    return wide_.range == 1 && !dying_cells_count ? Transition(on_block()) : wide();
  }

 private:
  [[nodiscard]] BlockRule on_block() const {
    BlockRule block_rule;
    block_rule.neighbours = 0;
    for (unsigned block = 0; block < block_rule.lives.size(); ++block) {
      std::int64_t sum = 0;
      for (unsigned place = 0; place < 9; ++place) {
        if ((block & 256U >> place) == 0 || wide_.weights[place] == 0) continue;
        sum += std::int64_t{wide_.weights[place]} * wide_.values[1];
        block_rule.neighbours |= 256U >> place & BlockRule::kMoore;
      }
      block_rule.lives[block] = lives((block & BlockRule::kCentre) != 0, sum);
    }
    return block_rule;
  }

  [[nodiscard]] WideRule wide() const {
    WideRule rule = wide_;
    const bool born = lives(false, 0);
    rule.blinks = born && !lives(true, full_);
    const bool stays = born && !rule.blinks;
    rule.phases = {against_backgrounds(stays, born), against_backgrounds(born, stays)};
    rule.plan_counting();
    return rule;
  }

  [[nodiscard]] bool lives(bool live, std::int64_t sum) const {
    return has_count(live ? rule_.survival : rule_.birth,
                     in_empty_space_ + sum + (live ? live_bonus_ : 0));
  }

  // The sums for cells that differ from the background, as in BlockRule::against_backgrounds().
  [[nodiscard]] WideRule::Phase against_backgrounds(bool now, bool next) const {
    const auto runs = [&](bool differs) {
      const bool live = differs != now;
      // The answer changes only at the ends of the spans.
      std::set<std::int64_t> cuts = {sums_.first, sums_.second + 1};
      for (const auto& [least, most] : live ? rule_.survival : rule_.birth) {
        for (const std::int64_t count : {least, most + 1}) {
          const std::int64_t sum = count - in_empty_space_ - (live ? live_bonus_ : 0);
          cuts.insert(std::clamp(now ? full_ - sum + 1 : sum, sums_.first, sums_.second + 1));
        }
      }
      std::vector<WideRule::Counts> found;
      for (auto cut = cuts.begin(); std::next(cut) != cuts.end(); ++cut) {
        if (lives(live, now ? full_ - *cut : *cut) != next)
          found.push_back({static_cast<int>(*cut), static_cast<int>(*std::next(cut) - 1)});
      }
      return found;
    };
    return {runs(false), runs(true)};
  }

  Spelling rule_;
  WideRule wide_;          // Without its phases.
  Span sums_;              // All that can occur.
  std::int64_t full_ = 0;  // The sum where every cell is live.
  // A count is the sum and the first of these, and for a live cell the second too.
  std::int64_t in_empty_space_ = 0;
  std::int64_t live_bonus_ = 0;
};

}  // namespace

std::optional<Rule::Definition> parse_larger_than_life(std::string_view text) {
  auto spelling = read_fields({text});
  if (!spelling) spelling = read_five_numbers({text}, {"", ",", ",", ",", ","});
  if (!spelling) spelling = read_five_numbers({text}, {"r", "b", "t", "s", "t"});
  if (!spelling) return std::nullopt;
  if (spelling->range < 1 || spelling->range > limits::kRange) {
    refuse_rule(absl::StrCat("is Larger than Life of range ", spelling->range,
                             "; only ranges from 1 to ", limits::kRange, " are supported"));
  }
  if (spelling->states > kMostStates) refuse_rule("has more than 256 states");
  const CountingRule rule(*spelling);
  return {{.name = rule.name(),
           .family = Rule::Family::kLargerThanLife,
           .states = rule.states(),
           .transition = rule.transition()}};
}

}  // namespace hashlife
