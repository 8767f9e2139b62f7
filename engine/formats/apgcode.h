#pragma once

#include <string>
#include <string_view>

#include "engine/formats/reading.h"

// Catagolue's names for still lifes, oscillators and spaceships, such as xq4_153.
namespace hashlife {

bool starts_like_apgcode(std::string_view text);

// As in Catagolue's addresses, a slash and a rule may follow the code.
Tree read_apgcode(Reading& reading);

// Encodes live cells, given as (x, y), as the part of an apgcode after the underscore. It tries no
// other orientation. The cells must span only a small box.
std::string apgcode_cells(std::span<const std::pair<std::int64_t, std::int64_t>> cells);

}  // namespace hashlife
