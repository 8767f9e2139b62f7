#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/core/bigint.h"
#include "engine/formats/comments.h"
#include "engine/formats/input.h"
#include "engine/rules/rule.h"
#include "engine/tree/store.h"

namespace hashlife {

// A file that is being read, and what it has said so far about anything but its cells.
struct Reading {
  Reading(Store& into, const std::string& path, const std::optional<Rule>& replacement)
      : store(into), input(path, into.control()), comments(into.budget()), rule(replacement) {}

  // Replaces any rule that was stated before, which then need not be one that we know.
  void state_rule(std::string_view text);
  // Parses the stated rule into `rule`, unless the caller has replaced it.
  void settle_rule();

  // These throw, naming the current line.
  BigInt integer(std::string_view text, const std::string& what);
  void set_generation(std::string_view text);
  [[noreturn]] void refuse_digits(const std::string& what);
  [[noreturn]] void refuse_state(std::uint64_t state);

  // Keeps the text that follows the cells as comments, and reads to the end of the file.
  void read_trailer();

  Store& store;
  Input input;
  Comments comments;
  std::optional<Rule> rule;
  const bool rule_replaced = rule.has_value();
  std::string stated_rule;
  std::int64_t stated_rule_line = 0;
  BigInt generation;
  BigInt x;  // Where RLE data starts.
  BigInt y;
};

}  // namespace hashlife
