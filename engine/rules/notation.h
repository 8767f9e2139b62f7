#pragma once

#include <optional>
#include <string_view>

#include "engine/rules/rule.h"

// A parser for each way of writing a rule. Each returns nullopt if the text is not in its notation.
// If the text is in its notation but is not a valid rule, it throws an Error that says why. All but
// parse_map() expect lower case.
namespace hashlife {

// B3/S23, 23/3, B2n3/S23-q, B2/S34H, and with a count of states 345/2/4.
std::optional<Rule::Definition> parse_counts(std::string_view whole);
// MAP and base64, perhaps with a count of states. `has_suffix` says that History or Super followed.
std::optional<Rule::Definition> parse_map(std::string_view whole, bool has_suffix);
// W110.
std::optional<Rule::Definition> parse_wolfram(std::string_view whole);
// R5,C0,M1,S34..58,B34..45,NM, R2,C2,S6-9,12,B7-8, 5,34,45,34,58 or r5b34t45s34t58.
std::optional<Rule::Definition> parse_larger_than_life(std::string_view text);

}  // namespace hashlife
