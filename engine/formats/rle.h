#pragma once

#include "engine/formats/output.h"
#include "engine/formats/pattern_file.h"
#include "engine/formats/reading.h"

namespace hashlife {

// Reads from the header, or from the data if there is none, up to the end of the cells.
Tree read_rle(Reading& reading);

// Roughly the largest size that the RLE data can have, however the cells lie within their box.
BigInt estimated_rle_bytes(const BigInt& population, const Rect& box);

// `box` is the bounding box of the cells.
void write_rle(const PatternFile& pattern, const Rect& box, Output& output);

}  // namespace hashlife
