// The @TABLE of a rule file: variables, and transitions that use them.
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>

#include "engine/core/limits.h"
#include "engine/core/printable.h"
#include "engine/rules/rule_file.h"
#include "engine/rules/scanner.h"
#include "engine/rules/table_rule.h"

namespace hashlife {
namespace {

using Order = TableRule::Order;

// The neighbours in the order in which a transition lists them. Empty for an unknown neighbourhood.
Order order_of(const std::string& neighbourhood) {
  using enum CellRule::Place;
  if (neighbourhood == "moore") return {kN, kNE, kE, kSE, kS, kSW, kW, kNW};
  if (neighbourhood == "vonneumann") return {kN, kE, kS, kW};
  if (neighbourhood == "hexagonal") return {kN, kE, kSE, kS, kW, kNW};
  if (neighbourhood == "onedimensional") return {kW, kE};
  return {};
}

// The orders of the neighbours under each of the named symmetries, or none if the name is unknown.
// The neighbours are listed around a ring, so rotating the block is the same as rotating the list.
std::vector<Order> orders_of(const Order& ring, std::string_view symmetries) {
  const std::size_t size = ring.size();
  Scanner text{symmetries == "none" || symmetries == "permute" ? "" : symmetries};
  const auto turns = static_cast<std::size_t>(text.take("rotate") ? text.number().value_or(0) : 1);
  const bool reflect = text.take("reflect_horizontal") || text.take("reflect");
  if (!text.done() || turns == 0 || size % turns != 0) return {};
  std::vector<Order> orders;
  for (std::size_t turn = 0; turn < turns; ++turn) {
    Order order = ring;
    std::rotate(order.begin(), order.begin() + static_cast<int>(turn * size / turns), order.end());
    orders.push_back(order);
    if (!reflect) continue;
    // The mirror runs through the first neighbour, or in one dimension between the two.
    std::reverse(order.begin() + (size == 2 ? 0 : 1), order.end());
    orders.push_back(order);
  }
  return orders;
}

std::vector<std::string_view> words_of(std::string_view line) {
  constexpr std::string_view kSeparators = " \t,;={}";
  std::vector<std::string_view> words;
  for (Scanner text{line}; text.take_all_of(kSeparators), !text.done();) {
    words.push_back(text.rest.substr(0, text.rest.find_first_of(kSeparators)));
    text.take(words.back());
  }
  return words;
}

class TableReader {
 public:
  TableReader(RuleSection& section, Budget& budget)
      : section_(section), budget_(budget), variable_bytes_(budget) {}

  CompiledRule read() {
    constexpr std::size_t kLongestLine = 16384;
    read_header();
    std::string_view prose;
    while (const auto line = section_.next()) {
      if (line->size() > kLongestLine) section_.fail("the line is too long");
      if (RuleSection::value_of(*line, "symmetries"))
        section_.fail("a table has only one symmetries: line");
      std::vector<std::string_view> words = words_of(*line);
      if (!words.empty() && words.front() == "var") {
        read_variable(words);
        continue;
      }
      if (is_prose(*line, words)) {
        if (prose.empty()) prose = *line;
        continue;
      }
      if (!prose.empty())
        section_.fail("it follows a line that is no transition: " + excerpt(prose));
      // Without commas, each digit is a state.
      if (!words.empty() && states_ <= 10 && line->find(',') == line->npos &&
          words.front().size() > 1 && !variables_.contains(words.front())) {
        const std::string_view digits = words.front();
        words.clear();
        for (std::size_t i = 0; i < digits.size(); ++i) words.push_back(digits.substr(i, 1));
      }
      // As in Golly, anything after the result is a remark.
      words.resize(std::min(words.size(), inputs_ + 1));
      read_transition(words);
    }
    return {states_, rule_};
  }

 private:
  struct Variable {
    std::vector<std::uint8_t> values;  // In the order listed.
    TableRule::States states;
  };

  void read_header() {
    std::string neighbourhood;
    std::string symmetries;
    while (states_ == 0 || neighbourhood.empty() || symmetries.empty()) {
      const std::string_view line = section_.next().value_or("");
      if (const auto states = RuleSection::value_of(line, "n_states")) {
        states_ = static_cast<int>(section_.number(*states, 2, kMostStates, "n_states"));
      } else if (const auto shape = RuleSection::value_of(line, "neighborhood")) {
        neighbourhood = absl::AsciiStrToLower(std::string(*shape));
      } else if (const auto group = RuleSection::value_of(line, "symmetries")) {
        symmetries = absl::AsciiStrToLower(std::string(*group));
      } else {
        section_.fail("a table starts with n_states:, neighborhood: and symmetries:");
      }
    }
    const Order ring = order_of(neighbourhood);
    if (ring.empty()) {
      section_.fail(absl::StrCat("the neighborhood ", excerpt(neighbourhood), " is not supported; ",
                                 "Moore, vonNeumann, hexagonal and oneDimensional are"));
    }
    std::vector<Order> orders = orders_of(ring, symmetries);
    if (orders.empty()) {
      section_.fail("this neighborhood has no symmetries called " + excerpt(symmetries));
    }
    inputs_ = ring.size() + 1;
    rule_ = std::make_shared<TableRule>(budget_, section_.control(), states_, std::move(orders),
                                        symmetries == "permute");
  }

  // Whether a line looks like ordinary text rather than a transition. Tables that are copied from
  // forum posts often have some after them.
  [[nodiscard]] bool is_prose(std::string_view line,
                              std::span<const std::string_view> words) const {
    const auto is_entry = [&](std::string_view word) {
      return absl::ascii_isdigit(word.front()) || variables_.contains(word);
    };
    return !absl::ascii_isdigit(line.front()) &&
           static_cast<std::size_t>(std::ranges::count(line, ',')) <= inputs_ / 2 &&
           !std::ranges::all_of(words, is_entry);
  }

  // The values that a word stands for. A literal state is treated as a variable with one value.
  [[nodiscard]] Variable meaning_of(std::string_view word) const {
    if (const auto known = variables_.find(word); known != variables_.end()) return known->second;
    if (!absl::ascii_isdigit(word.front())) section_.fail(excerpt(word) + " is not a variable");
    const auto state = static_cast<std::uint8_t>(section_.number(word, 0, states_ - 1, "a state"));
    return {{state}, TableRule::States().set(state)};
  }

  void read_variable(std::span<const std::string_view> words) {
    if (words.size() < 3) section_.fail("a variable is not of the form var a={0,1}");
    Variable variable;
    for (const std::string_view word : words.subspan(2)) {
      for (const std::uint8_t state : meaning_of(word).values) {
        if (!variable.states[state]) variable.values.push_back(state);
        variable.states.set(state);
      }
    }
    variable_bytes_.add(2 * (sizeof variable + variable.values.size()));
    variables_[words[1]] = std::move(variable);
  }

  // A variable that appears more than once in a transition is bound: it has the same value in each
  // place. The transition is therefore added once for each combination of values of its bound
  // variables.
  void read_transition(std::span<const std::string_view> words) {
    if (words.size() != inputs_ + 1) {
      section_.fail(absl::StrCat("a transition has ", words.size(), " entries, not ", inputs_ + 1));
    }
    std::vector<TableRule::States> inputs;
    for (const std::string_view word : words.first(inputs_))
      inputs.push_back(meaning_of(word).states);
    std::map<std::string_view, std::vector<std::uint8_t>> bound;
    std::size_t cases = 1;
    for (const std::string_view word : words) {
      if (!variables_.contains(word) || std::ranges::count(words, word) < 2) continue;
      const auto [entry, added] = bound.try_emplace(word, meaning_of(word).values);
      if (added) cases *= entry->second.size();
    }
    transitions_ += cases;
    if (transitions_ > limits::kTransitions) {
      section_.fail(
          absl::StrCat("the table is beyond the limit of ", limits::kTransitions, " transitions"));
    }
    const std::vector<std::uint8_t> results = meaning_of(words.back()).values;
    if (results.size() > 1 && !bound.contains(words.back())) {
      section_.fail("the result is a variable that is not among the inputs");
    }
    for (std::size_t number = 0; number < cases; ++number) {
      std::uint8_t result = results.front();
      for (std::size_t digits = number; const auto& [name, values] : bound) {
        const std::uint8_t value = values[digits % values.size()];
        digits /= values.size();
        for (std::size_t i = 0; i < inputs_; ++i) {
          if (words[i] == name) inputs[i].reset().set(value);
        }
        if (words.back() == name) result = value;
      }
      rule_->add(inputs, result);
    }
  }

  RuleSection& section_;
  Budget& budget_;
  int states_ = 0;
  std::size_t inputs_ = 0;
  std::size_t transitions_ = 0;
  std::map<std::string_view, Variable> variables_;
  Charge variable_bytes_;
  std::shared_ptr<TableRule> rule_;
};

}  // namespace

CompiledRule compile_table(RuleSection& section, Budget& budget) {
  return TableReader(section, budget).read();
}

}  // namespace hashlife
