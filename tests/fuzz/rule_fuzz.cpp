// The first line is a rule, and the rest a rule file. A canonical form is its own.
#include "engine/kernels/kernel.h"
#include "engine/rules/rule_file.h"
#include "tests/fuzz/fuzz.h"

void fuzz(std::string_view text) {
  using hashlife::Rule;
  hashlife::Budget budget(std::size_t{32} << 20);
  const hashlife::Control control;
  const std::string_view line = text.substr(0, text.find('\n'));
  const auto file = std::make_shared<hashlife::RuleText>(budget);
  file->text = text.substr(line.size());
  const auto find = [&](const std::string& name, Rule::Source source) {
    return source == Rule::Source::kUser ? compile_rule_file(name, file, budget, control)
                                         : std::nullopt;
  };
  const Rule rule = Rule::parse(line, budget, find);
  const hashlife::Kernel kernel(rule);
  if (rule.definition().family == Rule::Family::kFile) return;
  try {
    require(Rule::parse(rule.str(), budget) == rule);
  } catch (const hashlife::Error&) {
    require(false);
  }
}
