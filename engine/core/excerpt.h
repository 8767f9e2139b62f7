#pragma once

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>

#include <string>
#include <string_view>

namespace hashlife {

// Quotes a user's text for an error message, escaping unprintable bytes and cutting it short if it
// is long.
inline std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  return absl::StrCat("\"", absl::CHexEscape(std::string(text.substr(0, kLongest))),
                      text.size() > kLongest ? "...\"" : "\"");
}

}  // namespace hashlife
