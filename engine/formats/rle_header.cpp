#include "engine/formats/rle_header.h"

#include <absl/strings/ascii.h>

#include <tuple>

#include "engine/formats/life.h"
#include "engine/formats/text.h"

namespace hashlife {
namespace {

bool take_key(std::string_view& text, std::string_view key) {
  std::string_view rest = text;
  if (!take(rest, key) || !take(rest, "=")) return false;
  drop_blanks(rest);
  text = rest;
  return true;
}

// If the text starts with a field such as "h = 3", returns its key, and otherwise "".
std::string_view key_of_field(std::string_view text) {
  drop_blanks(text);
  const std::string_view key(text.begin(), std::ranges::find_if_not(text, absl::ascii_isalpha));
  return take_key(text, key) ? key : "";
}

// Takes a field's value, which ends at a comma or a blank, and any comma after it.
std::string_view take_value(std::string_view& text) {
  std::string_view field = text.substr(0, text.find(','));
  const std::size_t size = field.size();
  const std::string_view value = take_token(field);
  text.remove_prefix(size - field.size());
  take(text, ",");
  return value;
}

void read_cxrle(Reading& reading, std::string_view rest) {
  for (drop_blanks(rest); !rest.empty(); drop_blanks(rest)) {
    if (take_key(rest, "Pos")) {
      reading.position = {reading.integer(take_value(rest), "the x of Pos"),
                          reading.integer(take_value(rest), "the y of Pos")};
    } else if (take_key(rest, "Gen")) {
      reading.set_generation(take_token(rest));
    } else {
      take_token(rest);
    }
  }
}

bool is_corner_line(std::string_view line) {
  return (line.starts_with("#P") || line.starts_with("#R")) &&
         line.find_first_not_of("+-0123456789 \t", 2) == std::string_view::npos;
}

// Takes the rule. It normally ends at white space, since data may follow on the same line. More
// words are taken only if together they name a rule, as "Day & Night" does.
std::string_view take_rule(std::string_view& text, Budget& budget) {
  constexpr int kMostWords = 8;
  drop_blanks(text);
  const std::string_view whole = text;
  std::string_view rule = take_token(text);
  // Another field may follow with no space before it.
  for (std::size_t at = rule.find(','); at != rule.npos; at = rule.find(',', at + 1)) {
    if (key_of_field(whole.substr(at + 1)).empty()) continue;
    text = whole.substr(at);
    return whole.substr(0, at);
  }
  std::string_view rest = text;
  for (int words = 1; words < kMostWords && !take_token(rest).empty(); ++words) {
    const std::string_view longer = whole.substr(0, whole.size() - rest.size());
    if (!is_rule(longer, budget)) continue;
    rule = longer;
    text = rest;
  }
  if (rule.ends_with(',')) rule.remove_suffix(1);
  return rule;
}

// Skips fields that other programs add to the header, such as h = -1. A field whose value is a rule
// is an error, since its key is probably a misspelling of "rule".
void skip_other_fields(Reading& reading) {
  for (;;) {
    const std::string_view line = reading.input.line();
    std::string_view rest = line;
    take(rest, ",");
    const std::string_view key = key_of_field(rest);
    std::string_view name = key;
    if (key.empty() || take(name, "rule") || starts_like_rle_header(rest) || !take_key(rest, key))
      return;
    if (is_rule(take_value(rest), reading.store.budget())) {
      reading.input.fail("the header's rule is not of the form rule = B3/S23: " + excerpt(line));
    }
    reading.input.skip(line.size() - rest.size());
  }
}

void read_header_line(Reading& reading) {
  const std::string_view line = reading.input.line();
  std::string_view rest = line;
  const auto side = [&](const char* key) {
    if (!take_key(rest, key)) {
      reading.input.fail("the header is not of the form x = 3, y = 3, rule = B3/S23: " +
                         excerpt(line));
    }
    // Some programs write -1 for a size that they do not know.
    return std::max(reading.integer(take_value(rest), std::string("the header's ") + key),
                    BigInt(0));
  };
  reading.size = {side("x"), side("y")};
  reading.input.skip(line.size() - rest.size());
  skip_other_fields(reading);
}

}  // namespace

bool starts_like_rle_header(std::string_view line) { return take_key(line, "x"); }

std::size_t rle_header_in(std::string_view line) {
  for (std::size_t at = line.find_first_of("xX"); at != line.npos;
       at = line.find_first_of("xX", at + 1)) {
    std::string_view rest = line.substr(at);
    const auto takes_side = [&](const char* key) {
      return take_key(rest, key) && BigInt::parse(take_value(rest)).has_value();
    };
    if (takes_side("x") && takes_side("y")) return at;
  }
  return line.npos;
}

bool read_rule_field(Reading& reading) {
  Input& input = reading.input;
  std::string_view rest = input.line();
  if (!take_key(rest, "rule")) return false;
  input.skip(input.line().size() - rest.size());
  // A line break may come between "rule =" and its value.
  if (rest.empty() && input.skip_to_text()) {
    rest = input.line();
    if (!is_rule(take_token(rest), reading.store.budget())) input.fail("no rule follows rule =");
  }
  rest = input.line();
  const std::size_t size = rest.size();
  reading.state_rule(take_rule(rest, reading.store.budget()));
  input.skip(size - rest.size());
  skip_other_fields(reading);
  return true;
}

void read_joined_remarks(Reading& reading, std::size_t size) {
  const std::string_view text = reading.input.line().substr(0, size);
  if (const std::size_t at = text.find("#CXRLE"); at != text.npos) {
    const std::string_view rest = text.substr(at + std::string_view("#CXRLE").size());
    read_cxrle(reading, rest.substr(0, rest.find('#')));
  }
  if (const std::size_t at = text.find("#r "); at != text.npos) {
    std::string_view rest = text.substr(at + 2);
    reading.state_rule(take_token(rest));
  }
  Input remark(Input::Text{text}, reading.store.control());
  reading.comments.read_line(remark);
  reading.input.skip(size);
}

void read_rle_remark(Reading& reading) {
  const std::string_view line = reading.input.line();
  if (std::string_view rest = line; take(rest, "#CXRLE")) {
    if (line.size() == Input::kLookahead) reading.refuse_digits("the #CXRLE line");
    read_cxrle(reading, rest);
  } else if (line.starts_with("#r") && line.size() > 2 && !absl::ascii_islower(line[2])) {
    reading.state_rule(line.substr(2));
  } else if (is_corner_line(line) || starts_xlife_list(line)) {
    reading.block_corner = block_corner_of(line);
    reading.in_xlife_list = starts_xlife_list(line);
  } else {
    if (line.starts_with("#R ")) reading.block_rule = line.substr(2);
    reading.comments.read_line(reading.input);
  }
  reading.input.skip_line();
}

void read_rle_header(Reading& reading) {
  Input& input = reading.input;
  reading.size = {0, 0};
  if (starts_like_rle_header(input.line())) read_header_line(reading);
  const bool header_has_rule = input.skip_to_text() && read_rule_field(reading);
  if (std::string_view rest = input.line(); take(rest, "rule")) {
    input.fail("the header's rule is not of the form rule = B3/S23: " + excerpt(input.line()));
  }
  const std::pair in_header(reading.stated_rule, reading.stated_rule_line);
  while (input.skip_to_text() && input.bytes().starts_with('#')) read_rle_remark(reading);
  if (header_has_rule) std::tie(reading.stated_rule, reading.stated_rule_line) = in_header;
}

}  // namespace hashlife
