#pragma once

#include <absl/functional/function_ref.h>

#include <array>
#include <cstdint>
#include <span>

#include "engine/core/bigint.h"
#include "engine/tree/tree.h"

namespace hashlife {

// 64 columns of a band of rows. Bit i of a row is the cell in column x + i.
struct BandBlock {
  BigInt x;
  std::array<std::uint64_t, kLeafSide> rows{};
};

// Gets the band whose top row is y. Its blocks run from west to east and do not overlap.
using BandVisitor = absl::FunctionRef<void(const BigInt& y, std::span<const BandBlock> blocks)>;

// Visits the bands that hold live cells, from north to south; empty space costs nothing.
// Positions count from the tree's own corner.
void scan_rows(const Tree& tree, BandVisitor visit);

}  // namespace hashlife
