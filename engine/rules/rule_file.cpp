#include "engine/rules/rule_file.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include "engine/core/printable.h"
#include "engine/rules/scanner.h"

namespace hashlife {
namespace {

// Tabulates a two-state rule for all 512 blocks, so that the fast bitwise kernels can step it even
// though it came from a rule file.
BlockRule as_block_rule(const CellRule& cells) {
  BlockRule rule;
  for (unsigned bits = 0; bits < rule.lives.size(); ++bits) {
    CellRule::Block block{};
    for (unsigned place = 0; place < block.size(); ++place) {
      block[place] = (bits & CellRule::bit_of(place)) != 0 ? 1 : 0;
    }
    rule.lives[bits] = cells.next(block) != 0;
  }
  return rule;
}

}  // namespace

std::string_view name_in_rule_file(std::string_view text) {
  Scanner line{without_spaces_around(text.substr(0, text.find('\n')))};
  if (!line.take("@RULE")) return {};
  line.take_all_of(" \t");
  return line.rest.substr(0, line.rest.find_first_of(" \t"));
}

std::optional<Rule::Definition> compile_rule_file(const std::string& name,
                                                  std::shared_ptr<const RuleText> file,
                                                  Budget& budget, const Control& control) {
  RuleSection section(file->text, control);
  const std::string_view heading = section.find_heading();
  if (heading.empty()) return std::nullopt;
  const CompiledRule rule = (heading == "@TABLE" ? compile_table : compile_tree)(section, budget);
  if (rule.states > 2 && rule.cells->next({}) != 0) {
    refuse_rule("gives birth in empty space, which only two-state rules may do");
  }
  return {{.name = name,
           .family = Rule::Family::kFile,
           .states = rule.states,
           .transition = rule.states == 2 ? Transition(as_block_rule(*rule.cells)) : rule.cells,
           .file = std::move(file)}};
}

std::string_view RuleSection::take_line() {
  stop_check_.poll();
  ++line_number_;
  const std::string_view line = rest_.substr(0, rest_.find('\n'));
  rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
  return without_spaces_around(line.substr(0, line.find('#')));
}

std::string_view RuleSection::find_heading() {
  while (!rest_.empty()) {
    const std::string_view line = take_line();
    const std::string_view word = line.substr(0, line.find_first_of(" \t"));
    if (word == "@TABLE" || word == "@TREE") return word;
  }
  return {};
}

std::optional<std::string_view> RuleSection::next() {
  while (!rest_.empty()) {
    const std::string_view line = take_line();
    if (line.starts_with('@')) {
      rest_ = {};
    } else if (!line.empty()) {
      return line;
    }
  }
  return std::nullopt;
}

std::optional<std::string_view> RuleSection::value_of(std::string_view line, std::string_view key) {
  if (!absl::StartsWithIgnoreCase({line.data(), line.size()}, {key.data(), key.size()})) {
    return std::nullopt;
  }
  Scanner rest{without_spaces_around(line.substr(key.size()))};
  if (!rest.take(":") && !rest.take("=")) return std::nullopt;
  const std::string_view value = without_spaces_around(rest.rest);
  return value.substr(0, value.find_first_of(" \t"));
}

std::int64_t RuleSection::number(std::string_view text, std::int64_t least, std::int64_t most,
                                 const std::string& what) const {
  Scanner digits{text};
  const auto value = digits.number();
  if (!value || !digits.done() || *value < least || *value > most) {
    fail(absl::StrCat(what, " must be from ", least, " to ", most, ", not ", excerpt(text)));
  }
  return *value;
}

void RuleSection::fail(const std::string& cause) const {
  refuse_rule(absl::StrCat("has a fault in line ", line_number_, " of its definition: ", cause));
}

}  // namespace hashlife
