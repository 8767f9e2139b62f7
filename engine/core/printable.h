#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace hashlife {

// Makes a text safe to show in a terminal or a picture. Control codes and bytes that are not valid
// UTF-8 become \xNN.
std::string printable(std::string_view text);

// Makes a text safe to write into a file: from `start` on, control codes other than the tab become
// spaces. Bytes that are not UTF-8 stay, as they may be in another encoding.
void blank_control_codes(std::string& text, std::size_t start = 0);

// The number of code points in a text, which must be valid UTF-8.
std::size_t character_count(std::string_view text);

// Quotes a user's text for an error message, escaping unprintable bytes and cutting it short if it
// is long.
std::string excerpt(std::string_view text);

}  // namespace hashlife
