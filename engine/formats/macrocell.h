#pragma once

#include <cstdint>

#include "engine/formats/output.h"
#include "engine/formats/pattern_file.h"
#include "engine/formats/reading.h"

namespace hashlife {

// A patch is a leaf of the file format, and a quarter of one of our leaves: 8 by 8 cells of two
// states, or 2 by 2 cells of any state. Bit x of byte y is column x of row y in that quarter of
// Leaf::rows.
using Patch = std::uint64_t;
inline constexpr unsigned kPatchSide = 8;

inline Patch patch_of(const Leaf& leaf, std::size_t quarter) {
  Patch patch = 0;
  for (std::size_t y = 0; y < kPatchSide; ++y) {
    const Patch row = leaf.rows[quarter / 2 * kPatchSide + y];
    patch |= (row >> (quarter % 2 * kPatchSide) & 0xff) << (y * kPatchSide);
  }
  return patch;
}

// Starts each line of a rule's text, so that other programs take it for a comment.
inline constexpr std::string_view kMacrocellRuleLine = "#|";

// The area that a root of this level covers. The format puts its south-east quarter at (0, 1).
inline Rect macrocell_square(int level) {
  const BigInt half = BigInt::power_of_two(level - 1);
  return {-half, 1 - half, half * 2, half * 2};
}

// Reads from the [M2] line up to the end of the cells.
Tree read_macrocell(Reading& reading);

// `box` is the bounding box of the cells.
void write_macrocell(const PatternFile& pattern, const Rect& box, Output& output);

}  // namespace hashlife
