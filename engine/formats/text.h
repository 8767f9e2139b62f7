#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// Small pieces of syntax that the readers share.
namespace hashlife {

inline constexpr std::string_view kDecimalDigits = "0123456789";

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

// The bytes of the white-space character that starts the text, or 0. Byte order marks count, and so
// do the no-break and zero-width spaces that come with text copied from a web page.
inline std::size_t blank_size(std::string_view text) {
  if (text.empty() || (text.front() > ' ' && text.front() <= '~')) return 0;
  if (text.front() == ' ' || (text.front() >= '\t' && text.front() <= '\r')) return 1;
  for (const std::string_view blank : {"\xc2\xa0", "\xe2\x80\x8b", "\xef\xbb\xbf", "\x1a"}) {
    if (text.starts_with(blank)) return blank.size();
  }
  return 0;
}

inline void drop_blanks(std::string_view& text) {
  while (const std::size_t size = blank_size(text)) text.remove_prefix(size);
}

// Each of these drops leading blanks, and then what it takes. `word` may be in any letter case.
bool take(std::string_view& text, std::string_view word);
std::string_view take_token(std::string_view& text);

std::string_view without_blanks_around(std::string_view text);

// The bytes of the Markdown or forum code fence that starts the text, or 0.
std::size_t fence_size(std::string_view text);

// Bytes from a file, safe and short enough for a message.
std::string excerpt(std::string_view text);

}  // namespace hashlife
