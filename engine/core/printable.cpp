#include "engine/core/printable.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_cat.h>
#include <boost/locale/utf.hpp>

#include <algorithm>

namespace hashlife {
namespace {

namespace utf = boost::locale::utf;

// Whether a terminal would act on the character rather than show it: the C0 and C1 control codes,
// and Unicode's line breaks and changes of direction.
bool is_control(utf::code_point code) {
  const auto within = [code](char32_t first, char32_t last) {
    return code >= first && code <= last;
  };
  return code < U' ' || within(0x7f, 0x9f) || within(0x2028, 0x202e) || within(0x2066, 0x2069);
}

bool is_printable(utf::code_point code) {
  // U+FFFE and U+FFFF are not allowed in XML, and so not in an SVG picture.
  return !is_control(code) && code != 0xfffe && code != 0xffff && utf::is_valid_codepoint(code);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const char* end = text.data();
    if (is_printable(utf::utf_traits<char>::decode(end, text.data() + text.size()))) {
      shown.append(text.data(), end);
      text.remove_prefix(end - text.data());
    } else {
      absl::StrAppend(&shown, "\\x", absl::Hex(text.front(), absl::kZeroPad2));
      text.remove_prefix(1);
    }
  }
  return shown;
}

void blank_control_codes(std::string& text, std::size_t start) {
  for (char *at = text.data() + start, *end = text.data() + text.size(); at != end; ++at) {
    char* next = at;
    if (*at != '\t' && is_control(utf::utf_traits<char>::decode(next, end)))
      std::fill(at, next, ' ');
  }
}

std::size_t character_count(std::string_view text) {
  return std::ranges::count_if(text, utf::utf_traits<char>::is_lead);
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t kLongest = 60;
  return absl::StrCat("\"", absl::CHexEscape(std::string(text.substr(0, kLongest))),
                      text.size() > kLongest ? "...\"" : "\"");
}

}  // namespace hashlife
