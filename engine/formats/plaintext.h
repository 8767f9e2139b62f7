#pragma once

#include <absl/functional/function_ref.h>

#include <string_view>

#include "engine/formats/output.h"
#include "engine/formats/pattern_file.h"
#include "engine/formats/reading.h"

// Formats that draw the cells as rows of characters: plaintext (.cells), dblife, which adds run
// counts, and bare rows with no comments.
namespace hashlife {

inline constexpr std::string_view kLiveMarks = "Oo*Xx";
inline constexpr const char* kSpacesInPicture =
    "spaces in a picture may or may not be cells; use . for each dead cell";

// Skips the blanks at the start of a line. Returns a space or a tab for each that has any width, so
// that the indentation of lines can be compared.
std::string take_indentation(Input& input);

// A line of dblife's cursor commands, such as 4k7h@!. Golly takes it for an empty row.
bool is_cursor_line(std::string_view line);

// Reads the rest of a line of cells, up to its end or a code fence.
void read_picture_row(Reading& reading,
                      absl::FunctionRef<void(bool live, const BigInt& count)> add);

Tree read_plaintext(Reading& reading);

BigInt estimated_plaintext_bytes(const BigInt& population, const Rect& box);
void write_plaintext(const PatternFile& pattern, const Rect& box, Output& output);

}  // namespace hashlife
