#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace hashlife {

// The neighbourhood of a Larger than Life rule.
struct WideShape {
  std::vector<std::int16_t> weights;        // For the square within range, row by row.
  std::vector<int> state_weights = {0, 1};  // States beyond these weigh nothing.
  // What a live cell adds to its own count, beside its weight.
  int live_bonus = 0;
  // Whether the centre counts by its weight, whatever the rest of the rule says.
  bool weighs_centre = false;
};

// `text` is what follows the N, in lower case. Throws as refuse_rule() does.
WideShape wide_shape(std::string_view text, int range, int states);

}  // namespace hashlife
