#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "engine/core/rule_options.h"
#include "engine/formats/input.h"
#include "engine/rules/rule.h"

namespace hashlife {

// Appends the rest of the line, and its end, to a rule's text.
void read_rule_line(Input& input, RuleText& rule);

// Whether the text is a valid rule that needs no rule file.
bool is_rule(std::string_view text, Budget& budget);

// As Rule::parse(), but looks for rule files in the `embedded` text, which may be null, in
// `folders`, and in Golly's folders.
Rule find_rule(std::string_view text, const std::shared_ptr<const RuleText>& embedded,
               const std::vector<std::filesystem::path>& folders, Budget& budget,
               const Control& control);

}  // namespace hashlife
