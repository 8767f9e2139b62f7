#pragma once

#include <absl/functional/function_ref.h>

#include <span>

#include "engine/core/bigint.h"
#include "engine/tree/tree.h"

// Walks over the cells of a tree in reading order. Empty space takes no time, and positions count
// from the tree's own top-left corner.
namespace hashlife {

struct BandLeaf {
  BigInt x;
  Id id = kEmpty;
};

// Visits each row of leaves that holds cells, from north to south. `y` is that of its top row, and
// its leaves run from west to east.
using BandVisitor = absl::FunctionRef<void(const BigInt& y, std::span<const BandLeaf> leaves)>;
void scan_bands(const Tree& tree, BandVisitor visit);

// scan_runs() visits each horizontal run of cells that share a state other than 0. Runs are as long
// as possible, even across leaves.
struct Run {
  BigInt x;
  BigInt y;
  std::int64_t length = 0;
  int state = 0;
};
void scan_runs(const Tree& tree, absl::FunctionRef<void(const Run&)> visit);

}  // namespace hashlife
