#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace hashlife {

// Valid UTF-8 that a terminal or a picture only displays: control codes and stray bytes become
// \xNN.
std::string printable(std::string_view text);

// For text that goes into a file: control codes other than the tab become spaces, from `start` on.
// Bytes that are not UTF-8 stay, as they may be of another encoding.
void blank_control_codes(std::string& text, std::size_t start = 0);

// Of valid UTF-8.
std::size_t character_count(std::string_view text);

}  // namespace hashlife
