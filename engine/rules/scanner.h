#pragma once

#include <absl/strings/ascii.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/core/error.h"

namespace hashlife {

// Rejects the rule that is being parsed. Rule::parse() puts the rule's name before `cause`, which
// should therefore read on from it, as in "is too long".
[[noreturn]] inline void refuse_rule(const std::string& cause) {
  throw Error(Failure::kFile, cause);
}

inline std::string_view without_spaces_around(std::string_view text) {
  const absl::string_view inner = absl::StripAsciiWhitespace({text.data(), text.size()});
  return {inner.data(), inner.size()};
}

// A cursor for parsing. Each call consumes what it matches from `rest`, and leaves `rest` alone if
// nothing matches.
struct Scanner {
  bool take(std::string_view word) {
    if (!rest.starts_with(word)) return false;
    rest.remove_prefix(word.size());
    return true;
  }
  bool take_last(std::string_view word) {
    if (!rest.ends_with(word)) return false;
    rest.remove_suffix(word.size());
    return true;
  }
  std::string_view take_all_of(std::string_view characters) {
    const std::string_view run = rest.substr(0, rest.find_first_not_of(characters));
    rest.remove_prefix(run.size());
    return run;
  }
  // Reads a decimal number, or returns nullopt if no digit is next. To avoid overflow the value is
  // capped at 2^40, which is above every limit that a rule has.
  std::optional<std::int64_t> number() {
    constexpr std::int64_t kHuge = std::int64_t{1} << 40;
    std::optional<std::int64_t> value;
    for (const char digit : take_all_of("0123456789")) {
      value = std::min(value.value_or(0) * 10 + (digit - '0'), kHuge);
    }
    return value;
  }
  [[nodiscard]] bool done() const { return rest.empty(); }

  std::string_view rest;
};

}  // namespace hashlife
