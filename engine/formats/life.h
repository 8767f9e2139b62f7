#pragma once

#include <string_view>

#include "engine/formats/output.h"
#include "engine/formats/pattern_file.h"
#include "engine/formats/reading.h"

// Life 1.05, which has blocks of . and *, and Life 1.06, which lists coordinates.
namespace hashlife {

// The corner that a line such as "#P -4 3" gives, or (0, 0) for a bare "#P". Returns nothing if
// anything but two numbers follows the tag.
std::optional<Point> block_corner_of(std::string_view line);

// A bare #A or #R, under which Xlife lists coordinates as Life 1.06 does.
bool starts_xlife_list(std::string_view line);

// Reads either version from its #Life line, or from a first block or list that has no such line.
Tree read_life(Reading& reading);

BigInt estimated_life_bytes(const BigInt& population, const Rect& box);
// As Life 1.06.
void write_life(const PatternFile& pattern, const Rect& box, Output& output);

}  // namespace hashlife
