#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "engine/core/control.h"
#include "engine/rules/cell_rule.h"
#include "engine/rules/rule.h"

// Golly's .rule files. A compiled rule must not outlive its budget or its control.
namespace hashlife {

// The name on the @RULE line that starts the text.
std::string_view name_in_rule_file(std::string_view text);

// Compiles the file's first @TABLE or @TREE section, or returns nullopt if it has neither. If the
// section is faulty, it throws an Error that gives the cause and the line.
std::optional<Rule::Definition> compile_rule_file(const std::string& name,
                                                  std::shared_ptr<const RuleText> file,
                                                  Budget& budget, const Control& control);

// Reads one section of a rule file line by line. It strips comments and surrounding blanks, and
// skips empty lines.
class RuleSection {
 public:
  RuleSection(std::string_view text, const Control& control)
      : rest_(text), control_(&control), stop_check_(control) {}

  [[nodiscard]] const Control& control() const { return *control_; }

  // Moves past the heading of the first table or tree, and returns it.
  std::string_view find_heading();
  // The next line, or nullopt at the end of the section.
  std::optional<std::string_view> next();
  // The value of a line such as n_states:4, if it has that key. A colon or = follows the key.
  static std::optional<std::string_view> value_of(std::string_view line, std::string_view key);

  // Parses a number from `least` to `most`, or fails with a message that calls it `what`.
  [[nodiscard]] std::int64_t number(std::string_view text, std::int64_t least, std::int64_t most,
                                    const std::string& what) const;
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  std::string_view take_line();

  std::string_view rest_;
  const Control* control_;
  std::int64_t line_number_ = 0;
  StopCheck stop_check_;
};

struct CompiledRule {
  int states;
  std::shared_ptr<const CellRule> cells;
};

CompiledRule compile_table(RuleSection& section, Budget& budget);
CompiledRule compile_tree(RuleSection& section, Budget& budget);

}  // namespace hashlife
