#pragma once

#include <string_view>

#include "engine/core/bigint.h"
#include "engine/formats/reading.h"

// The lines above the data of an RLE file.
namespace hashlife {

bool starts_like_rle_header(std::string_view line);

// Where a header with both its numbers starts within a line, or npos.
std::size_t rle_header_in(std::string_view line);

// Reads rule = B3/S23, if that comes next.
bool read_rule_field(Reading& reading);

// Reads the `size` bytes that come before a header on the same line. They are prose, or # lines
// that have lost their line breaks.
void read_joined_remarks(Reading& reading, std::size_t size);

// Reads a line that starts with #: a directive or a comment.
void read_rle_remark(Reading& reading);

// Reads up to the data. Without a header, the size is 0 by 0.
void read_rle_header(Reading& reading);

}  // namespace hashlife
