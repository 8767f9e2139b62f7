// The notations of Larger than Life.
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <string>
#include <vector>

#include "engine/rules/notation.h"
#include "engine/rules/scanner.h"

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

// Whether (dx, dy) is in a neighbourhood that is given as hexadecimal digits. They have a bit for
// each cell within range except the centre, row by row.
bool in_custom_shape(std::string_view digits, int range, int dx, int dy) {
  constexpr std::string_view kHex = "0123456789abcdef";
  const int side = 2 * range + 1;
  if (digits.ends_with('l')) refuse_rule("is a triangular rule; those are not supported");
  // A final h only tells Golly to draw the cells as hexagons.
  if (digits.ends_with('h')) digits.remove_suffix(1);
  if (std::ssize(digits) != side * side / 4 || digits.find_first_not_of(kHex) != digits.npos) {
    refuse_rule(absl::StrCat("needs ", side * side / 4, " hexadecimal digits after N@"));
  }
  const int place = (dy + range) * side + dx + range;
  const int bit = place - (place > side * side / 2 ? 1 : 0);
  return (kHex.find(digits[bit / 4]) >> (3 - bit % 4) & 1) != 0;
}

bool in_shape(std::string_view shape, int range, int dx, int dy) {
  if (dx == 0 && dy == 0) return true;
  if (shape.front() == '@') return in_custom_shape(shape.substr(1), range, dx, dy);
  const bool on_axis = dx == 0 || dy == 0;
  const bool on_diagonal = std::abs(dx) == std::abs(dy);
  if (shape == "m") return true;
  if (shape == "n") return std::abs(dx) + std::abs(dy) <= range;
  if (shape == "c") return dx * dx + dy * dy <= range * range + range;
  if (shape == "2") return dx * dx + dy * dy <= range * range;
  if (shape == "b") return (dx + dy) % 2 != 0;
  if (shape == "d") return (dx + dy) % 2 == 0;
  if (shape == "+") return on_axis;
  if (shape == "x") return on_diagonal;
  if (shape == "*") return on_axis || on_diagonal;
  if (shape == "#") return std::abs(dx) == 1 || std::abs(dy) == 1;
  if (shape == "h") return std::abs(dx - dy) <= range;
  if (shape == "a") return on_axis || dx == dy;
  refuse_rule(
      "has a neighbourhood that is not supported: triangular, tripod, weighted and Gaussian ones "
      "are not");
}

// Cuts the neighbourhood into vertical runs of cells, which is how the kernel counts it.
std::vector<WideRule::Column> columns_of(std::string_view shape, int range) {
  std::vector<WideRule::Column> columns;
  for (int dx = -range; dx <= range; ++dx) {
    for (int dy = -range; dy <= range; ++dy) {
      if (!in_shape(shape, range, dx, dy)) continue;
      if (columns.empty() || columns.back().dx != dx || columns.back().bottom != dy - 1) {
        columns.push_back({dx, dy, dy});
      }
      columns.back().bottom = dy;
    }
  }
  return columns;
}

// For each count from 0 to `most`, whether it is listed.
std::vector<bool> listed(const std::vector<Span>& spans, int most) {
  std::vector<bool> counts(most + 1);
  for (const auto& [first, last] : spans) {
    if (last > most) refuse_rule(absl::StrCat("has a neighbour count above ", most));
    if (first > last) refuse_rule("has a range of counts that runs backwards");
    std::fill(counts.begin() + first, counts.begin() + last + 1, true);
  }
  return counts;
}

// The longest intervals of counts, from 0 to `most`, that pass the test.
template <typename Test>
std::vector<WideRule::Counts> runs_where(int most, Test test) {
  std::vector<WideRule::Counts> runs;
  for (int count = 0; count <= most; ++count) {
    if (!test(count)) continue;
    if (runs.empty() || runs.back().most != count - 1) runs.push_back({count, count});
    runs.back().most = count;
  }
  return runs;
}

std::string counts_text(const std::vector<bool>& counts, bool as_list) {
  std::string text;
  for (const auto& [least, most] :
       runs_where(static_cast<int>(counts.size()) - 1, [&](int count) { return counts[count]; })) {
    absl::StrAppend(&text, text.empty() ? "" : ",", least);
    if (!as_list || most > least) absl::StrAppend(&text, as_list ? "-" : "..", most);
  }
  return text;
}

// A Larger than Life rule whose counts have been checked against the size of its neighbourhood. It
// gives the rule's canonical name, and the forms that the kernels take.
class CountingRule {
 public:
  explicit CountingRule(const Spelling& rule)
      : rule_(rule), columns_(columns_of(rule.shape, static_cast<int>(rule.range))) {
    for (const auto& column : columns_) cells_ += column.bottom - column.top + 1;
    // Golly allows counts up to the size of the shape including its centre, even in a rule that
    // does not count the centre.
    birth_ = listed(rule.birth, cells_);
    survival_ = listed(rule.survival, cells_);
    if (birth_[0] && states() > 2) {
      refuse_rule("has B0 and more than two states, so empty space gives birth");
    }
  }

  [[nodiscard]] int states() const { return std::max(static_cast<int>(rule_.states), 2); }

  [[nodiscard]] std::string name() const {
    const bool lists = !rule_.middle;
    const std::string shape = absl::AsciiStrToUpper(rule_.shape.substr(0, 1)) +
                              absl::StrReplaceAll(rule_.shape.substr(1), {{"h", "H"}});
    return absl::StrCat("R", rule_.range, ",C", lists || states() > 2 ? states() : 0,
                        lists ? "" : (*rule_.middle ? ",M1" : ",M0"), ",S",
                        counts_text(survival_, lists), ",B", counts_text(birth_, lists),
                        lists && shape == "M" ? "" : ",N" + shape);
  }

  // At range 1 the rule fits the 3x3 block, and so can use the faster kernels for that.
  [[nodiscard]] BlockRule on_block() const {
    BlockRule block_rule;
    block_rule.neighbours = 0;
    for (int place = 0; place < 9; ++place) {
      if (in_shape(rule_.shape, 1, place % 3 - 1, place / 3 - 1))
        block_rule.neighbours |= 256 >> place;
    }
    for (unsigned block = 0; block < block_rule.lives.size(); ++block) {
      block_rule.lives[block] =
          lives((block & BlockRule::kCentre) != 0, std::popcount(block & block_rule.neighbours));
    }
    block_rule.neighbours &= BlockRule::kMoore;
    return block_rule;
  }

  [[nodiscard]] WideRule wide() const {
    const bool blinks = birth_[0] && !lives(true, cells_);
    const bool stays = birth_[0] && !blinks;
    return {static_cast<int>(rule_.range),
            states(),
            columns_,
            {against_backgrounds(stays, birth_[0]), against_backgrounds(birth_[0], stays)},
            blinks};
  }

 private:
  // `count` includes the cell itself.
  [[nodiscard]] bool lives(bool live, int count) const {
    if (!live) return birth_[count];
    return count > 0 && survival_[rule_.middle.value_or(false) ? count : count - 1];
  }

  // The counts for cells that differ from the background, as in BlockRule::against_backgrounds().
  [[nodiscard]] WideRule::Phase against_backgrounds(bool now, bool next) const {
    const auto runs = [&](bool differs) {
      return runs_where(cells_, [&](int count) {
        return lives(differs != now, now ? cells_ - count : count) != next;
      });
    };
    return {runs(false), runs(true)};
  }

  Spelling rule_;
  std::vector<WideRule::Column> columns_;
  int cells_ = 0;
  std::vector<bool> birth_;
  std::vector<bool> survival_;
};

}  // namespace

std::optional<Rule::Definition> parse_larger_than_life(std::string_view text) {
  auto spelling = read_fields({text});
  if (!spelling) spelling = read_five_numbers({text}, {"", ",", ",", ",", ","});
  if (!spelling) spelling = read_five_numbers({text}, {"r", "b", "t", "s", "t"});
  if (!spelling) return std::nullopt;
  if (spelling->range < 1 || spelling->range > WideRule::kLongestRange) {
    refuse_rule(absl::StrCat("is Larger than Life of range ", spelling->range,
                             "; only ranges from 1 to ", WideRule::kLongestRange,
                             " are supported"));
  }
  if (spelling->states > kMostStates) refuse_rule("has more than 256 states");
  const CountingRule rule(*spelling);
  return {{.name = rule.name(),
           .family = Rule::Family::kLargerThanLife,
           .states = rule.states(),
           .transition = spelling->range == 1 ? Transition(rule.on_block()) : rule.wide()}};
}

}  // namespace hashlife
