#pragma once

#include <cstdint>

#include "engine/formats/reading.h"

namespace hashlife {

enum class Format : std::uint8_t { kRle, kMacrocell };

// Reads the comments, prose and code fences above a pattern and stops where the pattern starts.
// Refuses anything else, saying what it is.
Format find_pattern(Reading& reading);

}  // namespace hashlife
