#include "engine/formats/reading.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "engine/core/limits.h"
#include "engine/formats/text.h"

namespace hashlife {

void Reading::state_rule(std::string_view text) {
  stated_rule = without_blanks_around(text);
  stated_rule_line = input.line_number();
}

void Reading::settle_rule() {
  if (rule_replaced || stated_rule_line == 0) return;
  try {
    rule = Rule::parse(stated_rule);
  } catch (const Error& error) {
    fail_at(stated_rule_line, error.what());
  }
}

BigInt Reading::integer(std::string_view text, const std::string& what) {
  if (auto value = BigInt::parse(text)) return *std::move(value);
  if (std::ranges::count_if(text, is_digit) > limits::kDigits) refuse_digits(what);
  input.fail(absl::StrCat(what, " is not a whole number: ", excerpt(text)));
}

void Reading::set_generation(std::string_view text) {
  // Golly groups digits with commas in some places.
  std::string digits(without_blanks_around(text));
  std::erase(digits, ',');
  generation = integer(digits, "the generation");
  if (generation < 0) input.fail("the generation is negative");
}

void Reading::refuse_digits(const std::string& what) {
  input.fail(absl::StrCat(what, " is beyond the limit of ", limits::kDigits, " digits"));
}

void Reading::refuse_state(std::uint64_t state) {
  input.fail(absl::StrCat("a cell has state ", state, ", but the rule has only states 0 and 1"));
}

void Reading::read_trailer() {
  bool in_rule_section = false;
  while (input.skip_to_text()) {
    std::string_view line = input.line();
    if (take(line, "@RULE")) {
      if (!rule_replaced) {
        input.fail(absl::StrCat("the file defines rule ", excerpt(take_token(line)),
                                " in an @RULE section, which is not supported"));
      }
      in_rule_section = true;
    }
    if (in_rule_section) {
      input.skip_line();
    } else if (const std::size_t fence = fence_size(line)) {
      input.skip(fence);
    } else {
      comments.read_line(input);
    }
  }
}

}  // namespace hashlife
