#pragma once

#include "engine/step/way/stepper.h"

namespace hashlife {

// Under Wolfram's rules a row depends only on itself and the row above. So the top row never
// changes, and each row is final once all above it are. This way of stepping keeps only the rows
// that still change, which is one if the pattern began as one, and builds the tree from the others
// as it goes.
Stretch advance_wolfram_rows(const Start& start, const Order& order);

}  // namespace hashlife
