#pragma once

#include "engine/analysis/analysis.h"

namespace hashlife::cli {

// An analysis as people read it, which a table shows in place of columns.
std::string sentence(const Analysis& found);

}  // namespace hashlife::cli
