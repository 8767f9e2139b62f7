#pragma once

#include <absl/functional/function_ref.h>

#include <string_view>

#include "engine/formats/output.h"
#include "engine/formats/pattern_file.h"
#include "engine/formats/reading.h"

// Pictures of cells: plaintext (.cells), dblife with its counts, and the same without comments.
namespace hashlife {

inline constexpr std::string_view kLiveMarks = "Oo*Xx";
inline constexpr const char* kSpacesInPicture =
    "spaces in a picture may or may not be cells; use . for each dead cell";

// Moves past the blanks at the start of a line, and returns a mark for each that takes up room.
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
