#include "engine/formats/reading.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "engine/core/limits.h"
#include "engine/formats/rle_header.h"
#include "engine/formats/text.h"
#include "engine/rules/rule_file.h"

namespace hashlife {

void Reading::state_rule(std::string_view text) {
  stated_rule = without_blanks_around(text);
  stated_rule_line = input.line_number();
}

const Rule& Reading::settled_rule() {
  if (rule_) return *rule_;
  const auto find = [&](std::string_view text) {
    return find_rule(text, embedded, rule_options.folders, store.budget(), store.control());
  };
  const std::string_view defined = embedded ? name_in_rule_file(embedded->text) : "";
  const auto find_requested = [&] {
    try {
      return find(*rule_options.rule);
    } catch (const Error& error) {
      // A bad rule from the caller is a fault of the request, not of the file.
      throw Error(error.failure() == Failure::kFile ? Failure::kUsage : error.failure(),
                  error.what());
    }
  };
  if (rule_replaced()) return rule_.emplace(find_requested());
  if (stated_rule_line == 0 && !embedded && !rule_options.rule) return rule_.emplace();
  std::string text =
      stated_rule_line != 0 ? stated_rule : (embedded ? std::string(defined) : Rule().str());
  if (rule_options.rule) text = text.substr(0, text.find(':')) + find_requested().grid().str();
  try {
    rule_ = find(text);
  } catch (const Error& error) {
    if (error.failure() != Failure::kFile || stated_rule_line == 0) throw;
    const bool other = embedded && defined != text.substr(0, text.find(':'));
    fail_at(stated_rule_line,
            error.what() + (other ? "; the @RULE section defines " + excerpt(defined) : ""));
  }
  if (embedded && rule_->definition().file != embedded &&
      !RuleSection(embedded->text, store.control()).find_heading().empty()) {
    fail_at(stated_rule_line, absl::StrCat("the rule is ", excerpt(stated_rule),
                                           ", but the @RULE section defines ", excerpt(defined)));
  }
  return *rule_;
}

void Reading::note_new_state(std::uint64_t state) {
  if (state >= kMostStates) {
    input.fail(absl::StrCat("a cell has state ", state, ", but no rule has more than 256 states"));
  }
  first_lines_[state] = input.line_number();
}

void Reading::check_states() {
  const int states = settled_rule().states();
  int first = 0;
  for (int state = states; state < kMostStates; ++state) {
    if (first_lines_[state] == 0) continue;
    if (first == 0 || first_lines_[state] < first_lines_[first]) first = state;
  }
  if (first == 0) return;
  fail_at(first_lines_[first], absl::StrCat("a cell has state ", first,
                                            ", but the rule has only states 0 to ", states - 1));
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

// White space may come between the digits, since a mailer or an editor may wrap lines anywhere.
BigInt Reading::read_count(std::uint32_t so_far) {
  BigInt count = so_far;
  int digits = 0;
  for (std::uint32_t rest = so_far; rest != 0; rest /= 10) ++digits;
  for (; input.skip_to_text() && is_digit(input.bytes().front()); input.skip(1)) {
    count = count * 10 + (input.bytes().front() - '0');
    if (count == 0) input.fail("a run count is 0 or starts with 0");
    if (++digits > limits::kDigits) refuse_digits("a run count");
  }
  return count;
}

RuleText& Reading::embedded_rule() {
  if (!embedded) embedded = std::make_shared<RuleText>(store.budget());
  return *embedded;
}

bool Reading::note_rule(std::string_view text) {
  if (!is_rule(text, store.budget())) return false;
  state_rule(text);
  return true;
}

bool Reading::note_labelled_rule(std::string_view line) {
  return take(line, "rule") && (take(line, "=") || take(line, ":")) && note_rule(line);
}

bool Reading::only_prose_follows(std::string_view marks) {
  constexpr int kLeastLetters = 3;
  const auto is_data = [&](std::string_view line) { return line.find_first_not_of(marks) > 1; };
  const auto is_letter = [](char c) { return absl::ascii_islower(c) && c != 'o' && c != 'x'; };
  const std::string_view rest = input.bytes();
  return rest.size() < Input::kLookahead &&
         std::ranges::count_if(input.line(), is_letter) >= kLeastLetters &&
         !any_line(rest, is_data);
}

void Reading::read_embedded_rule(bool awaited) {
  if (embedded) input.fail("the file has a second @RULE section");
  RuleText& rule = embedded_rule();
  bool defined = false;
  for (std::string_view line; !input.at_end();) {
    drop_blanks(line = input.line());
    if (defined && (is_bare_fence(line) ||
                    (awaited && (line.starts_with("[M2]") || line.starts_with("#CXRLE") ||
                                 rle_header_in(line) != line.npos)))) {
      return;
    }
    defined = defined || line.starts_with("@TABLE") || line.starts_with("@TREE");
    read_rule_line(input, rule);
    // A forum's closing tag may touch the last line.
    constexpr std::string_view kTag = "[/code]\n";
    if (defined && rule.text.ends_with(kTag)) {
      rule.text.replace(rule.text.size() - kTag.size(), kTag.size(), "\n");
      return;
    }
  }
}

void Reading::read_trailer() {
  while (input.skip_to_text()) {
    const std::string_view line = input.line();
    if (line.starts_with("@RULE")) {
      read_embedded_rule(false);
    } else if (const std::size_t fence = fence_size(line)) {
      input.skip(fence);
    } else {
      comments.read_line(input);
    }
  }
}

}  // namespace hashlife
