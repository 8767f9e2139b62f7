#pragma once

#include <absl/functional/function_ref.h>

#include <cstddef>
#include <string_view>

#include "engine/core/printable.h"

// Small pieces of syntax that the readers share.
namespace hashlife {

inline constexpr std::string_view kDecimalDigits = "0123456789";

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

// States 1 to 24 are written as the capitals A to X. Higher states put a small letter in front,
// which counts the multiples of 24.
inline constexpr int kStateLetters = 24;
inline int state_of_capital(char c) { return c >= 'A' && c <= 'X' ? c - 'A' + 1 : 0; }

// The length in bytes of the white-space character that starts the text, or 0. Byte order marks
// count, and so do the no-break and zero-width spaces that come with text copied from a web page.
inline std::size_t blank_size(std::string_view text) {
  if (text.empty() || (text.front() > ' ' && text.front() <= '~')) return 0;
  if (text.front() == ' ' || (text.front() >= '\t' && text.front() <= '\r')) return 1;
  for (const std::string_view blank :
       {"\xc2\xa0", "\xa0", "\xe2\x80\x8b", "\xef\xbb\xbf", "\x1a"}) {
    if (text.starts_with(blank)) return blank.size();
  }
  return 0;
}

inline void drop_blanks(std::string_view& text) {
  while (const std::size_t size = blank_size(text)) text.remove_prefix(size);
}

// Both functions remove leading blanks from `text`. take() then removes `word`, in any letter case,
// if it comes next. take_token() removes and returns everything up to the next blank.
bool take(std::string_view& text, std::string_view word);
std::string_view take_token(std::string_view& text);

std::string_view without_blanks_around(std::string_view text);

// Whether any line of the text, without its indentation, passes the test.
bool any_line(std::string_view text, absl::FunctionRef<bool(std::string_view)> test);

// The length in bytes of the Markdown or forum code fence that starts the text, or 0.
std::size_t fence_size(std::string_view text);
inline bool is_bare_fence(std::string_view line) {
  line = without_blanks_around(line);
  return line.size() >= 3 && fence_size(line) == line.size();
}

}  // namespace hashlife
