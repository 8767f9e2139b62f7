#pragma once

#include <cstdint>

#include "engine/formats/output.h"
#include "engine/formats/pattern_file.h"
#include "engine/formats/reading.h"

namespace hashlife {

// The format's own leaf, 8 by 8 cells: bit x of byte y is the cell in column x of row y.
using Patch = std::uint64_t;
inline constexpr int kPatchLevel = 3;
inline constexpr unsigned kPatchSide = 8;

// Where the format puts a root: its south-east quarter starts at (0, 1).
inline Rect macrocell_square(int level) {
  const BigInt half = BigInt::power_of_two(level - 1);
  return {-half, 1 - half, half * 2, half * 2};
}

// Reads from the [M2] line up to the end of the cells.
Tree read_macrocell(Reading& reading);

// `box` is the bounding box of the cells.
void write_macrocell(const PatternFile& pattern, const Rect& box, Output& output);

}  // namespace hashlife
