// The notations of rules that see the 3x3 block.
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <bit>
#include <string>

#include "engine/rules/hensel.h"
#include "engine/rules/notation.h"
#include "engine/rules/scanner.h"

namespace hashlife {
namespace {

// The sets of live neighbours under which a cell is born, or survives.
using Arrangements = std::bitset<512>;

// Visits each block in which exactly `count` of the `neighbours` are live, and no other cell is.
template <typename Visit>
void each_arrangement(unsigned neighbours, int count, Visit visit) {
  // Each step goes to the next number with as many bits set, so that a rule is quick to read.
  for (unsigned block = (1U << count) - 1; block <= neighbours;) {
    if ((block & ~neighbours) == 0) visit(block);
    if (block == 0) break;
    const unsigned carried = block + (block & -block);
    block = carried | (block ^ carried) >> (std::countr_zero(block) + 2);
  }
}

// Reads one count and its letters, such as 3-jk, into `set`. `lettered` records the counts that
// have already appeared with letters. As in Golly, a repeat of such a count only adds or removes
// the letters that it names, so 2-a2-e means 2-ae.
void add_count(Scanner& list, unsigned neighbours, Arrangements& set, std::bitset<9>& lettered) {
  if (!absl::ascii_isdigit(list.rest.front())) refuse_rule("has a - in the wrong place");
  const int count = list.rest.front() - '0';
  list.rest.remove_prefix(1);
  const bool all_but = list.take("-");
  const std::string_view letters = list.take_all_of("abcdefghijklmnopqrstuvwxyz");
  if (count > std::popcount(neighbours)) {
    refuse_rule(absl::StrCat("has a neighbour count above ", std::popcount(neighbours)));
  }
  if (all_but && letters.empty()) refuse_rule("has a - with no letters after it");
  if (!letters.empty() && neighbours != BlockRule::kMoore) {
    refuse_rule("is an isotropic hexagonal or von Neumann rule; those are not supported");
  }
  if (const std::size_t at = letters.find_first_not_of(hensel::letters(count));
      at != std::string_view::npos) {
    refuse_rule(absl::StrCat("has ", count, std::string(1, letters[at]),
                             ", which is no arrangement of neighbours"));
  }
  each_arrangement(neighbours, count, [&](unsigned block) {
    if (!lettered[count] && (all_but || letters.empty())) set.set(block);
    if (letters.find(hensel::letter_of(block)) != std::string_view::npos) set[block] = !all_but;
  });
  if (!letters.empty()) lettered.set(count);
}

Arrangements read_list(std::string_view text, unsigned neighbours) {
  Arrangements set;
  std::bitset<9> lettered;
  for (Scanner list{text}; !list.done();) add_count(list, neighbours, set, lettered);
  return set;
}

// The canonical spelling of a set. Each count lists the letters that it has or, if that is shorter,
// a minus and the letters that it lacks.
std::string list_text(const Arrangements& set, unsigned neighbours) {
  std::string text;
  for (int count = 0; count <= std::popcount(neighbours); ++count) {
    std::string seen;
    bool all = true;
    each_arrangement(neighbours, count, [&](unsigned block) {
      if (set[block]) seen += hensel::letter_of(block);
      all = all && set[block];
    });
    if (seen.empty()) continue;
    text += static_cast<char>('0' + count);
    if (all) continue;
    std::string with;
    std::string without = "-";
    for (const char letter : hensel::letters(count)) {
      (seen.find(letter) != std::string::npos ? with : without) += letter;
    }
    text += without.size() < with.size() ? without : with;
  }
  return text;
}

// One half of a rule as it was written. `letter` is the 'b' or 's' before the counts, or 0 if there
// was none.
struct List {
  char letter = 0;
  std::string_view counts;
};

List take_list(Scanner& text) {
  List list;
  list.letter = text.take("b") ? 'b' : (text.take("s") ? 's' : '\0');
  if (!text.done() && absl::ascii_isdigit(text.rest.front())) {
    list.counts = text.take_all_of("0123456789-aceijkmnopqrtwyz");
  }
  return list;
}

// Turns a two-state rule into a Generations rule with that many states.
Rule::Definition with_states(Rule::Definition rule, std::int64_t states) {
  if (states < 2 || states > kMostStates) refuse_rule("must have from 2 to 256 states");
  if (std::get<BlockRule>(rule.transition).lives[0]) {
    refuse_rule("is a Generations rule with B0, under which empty space gives birth");
  }
  rule.family = Rule::Family::kGenerations;
  rule.states = static_cast<int>(states);
  return rule;
}

constexpr std::string_view kBase64 =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

// The cells that make up the index into a MAP's table, as bits of a block, from the highest. They
// go row by row, except that Golly's two-state algorithms exchange a hexagon's top and bottom rows.
std::vector<unsigned> map_order(unsigned neighbours, bool two_states) {
  if (neighbours == BlockRule::kHexagonal && two_states) return {1, 0, 5, 4, 3, 8, 7};
  std::vector<unsigned> order;
  for (unsigned bit = 9; bit-- > 0;) {
    if (((neighbours | BlockRule::kCentre) >> bit & 1) != 0) order.push_back(bit);
  }
  return order;
}

BlockRule decoded_map(std::string_view digits, unsigned neighbours, bool two_states) {
  BlockRule rule;
  rule.neighbours = neighbours;
  const std::vector<unsigned> order = map_order(neighbours, two_states);
  for (unsigned block = 0; block < rule.lives.size(); ++block) {
    unsigned index = 0;
    for (const unsigned bit : order) index = 2 * index + (block >> bit & 1);
    rule.lives[block] = (kBase64.find(digits[index / 6]) >> (5 - index % 6) & 1) != 0;
  }
  return rule;
}

}  // namespace

std::optional<Rule::Definition> parse_counts(std::string_view whole) {
  Scanner text{whole};
  const std::string suffix = text.take_last("v") ? "V" : (text.take_last("h") ? "H" : "");
  std::optional<std::int64_t> states;
  if (text.take("g")) {
    states = text.number();
    if (!states) return std::nullopt;
  }
  const auto take_slash = [&] { return text.take("/") || text.take("_"); };
  List birth = take_list(text);
  const bool slash = take_slash();
  List survival = take_list(text);
  if (!states && take_slash()) {
    if (!text.take("c")) text.take("g");
    states = text.number();
    if (!states) return std::nullopt;
  }
  if (!text.done() || (birth.letter == 0 && survival.letter != 'b' && !slash)) return std::nullopt;
  if (birth.letter != 0 && birth.letter == survival.letter) return std::nullopt;
  if (birth.letter != 'b' && survival.letter != 's') std::swap(birth, survival);

  BlockRule rule;
  if (!suffix.empty()) rule.neighbours = suffix == "V" ? rule.kVonNeumann : rule.kHexagonal;
  const Arrangements born = read_list(birth.counts, rule.neighbours);
  const Arrangements surviving = read_list(survival.counts, rule.neighbours);
  for (unsigned block = 0; block < rule.lives.size(); ++block) {
    rule.lives[block] = ((block & rule.kCentre) != 0 ? surviving : born)[block & rule.neighbours];
  }
  const std::string b = list_text(born, rule.neighbours);
  const std::string s = list_text(surviving, rule.neighbours);
  if (!states) return {{.name = absl::StrCat("B", b, "/S", s, suffix), .transition = rule}};
  return with_states({.name = absl::StrCat(s, "/", b, "/", *states, suffix), .transition = rule},
                     *states);
}

// A slash may be a base64 digit or may introduce the count of states, so only the length tells
// where the digits end. Each neighbourhood has its own length, and each is tried in turn.
std::optional<Rule::Definition> parse_map(std::string_view whole, bool has_suffix) {
  if (absl::AsciiStrToLower(std::string(whole.substr(0, 3))) != "map") return std::nullopt;
  for (const unsigned neighbours :
       {BlockRule::kMoore, BlockRule::kHexagonal, BlockRule::kVonNeumann}) {
    const std::size_t bits = std::size_t{2} << std::popcount(neighbours);
    const std::size_t size = (bits + 5) / 6;
    std::string digits(whole.substr(3, size));
    if (digits.size() < size || digits.find_first_not_of(kBase64) != std::string::npos) continue;
    Scanner text{whole.substr(3 + size)};
    text.take("==");
    const bool has_states = text.take("/");
    const std::int64_t states = has_states ? text.number().value_or(-1) : 2;
    if (states < 0 || !text.done()) continue;
    // Only the top two bits of the last digit are used. Clearing the rest makes the name canonical.
    digits.back() = kBase64[kBase64.find(digits.back()) & 0b110000];
    const bool two_states = !has_states && !has_suffix;
    Rule::Definition rule = {
        .name = "MAP" + digits,
        .transition = decoded_map(digits, neighbours, two_states),
        .wrong_in_format_1 = two_states && neighbours == BlockRule::kHexagonal};
    if (!has_states) return rule;
    absl::StrAppend(&rule.name, "/", states);
    return with_states(std::move(rule), states);
  }
  return std::nullopt;
}

// A one-dimensional rule that draws its history down the plane: a live cell stays live, and a dead
// one is born according to the three cells above it.
std::optional<Rule::Definition> parse_wolfram(std::string_view whole) {
  Scanner text{whole};
  const auto number = text.take("w") ? text.number() : std::nullopt;
  if (!number || !text.done()) return std::nullopt;
  if (*number > 254 || *number % 2 != 0) refuse_rule("must have an even number from 0 to 254");
  BlockRule rule;
  for (unsigned block = 0; block < rule.lives.size(); ++block) {
    rule.lives[block] = (block & rule.kCentre) != 0 || (*number >> (block >> 6) & 1) != 0;
  }
  return {{.name = absl::StrCat("W", *number),
           .transition = rule,
           .wolfram = static_cast<unsigned>(*number)}};
}

}  // namespace hashlife
