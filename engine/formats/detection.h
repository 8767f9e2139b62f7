#pragma once

#include "engine/formats/reading.h"

namespace hashlife {

// Reads the cells of one format, from where the pattern starts.
using CellReader = Tree (*)(Reading&);

// Whether a line could be RLE data with no header, or a row of a picture.
bool is_rle_data(std::string_view line);
bool is_picture_row(std::string_view line);

// Reads the comments, prose and code fences above a pattern and stops where the pattern starts.
// Refuses anything else, saying what it is.
CellReader find_pattern(Reading& reading);

}  // namespace hashlife
