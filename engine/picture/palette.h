#pragma once

#include <array>

#include "engine/picture/image.h"
#include "engine/rules/rule.h"

namespace hashlife {

// All that drawing needs to know of a rule.
struct Look {
  static Look of(const Rule& rule) {
    return {rule.definition().family, rule.states(), rule.grid()};
  }

  Rule::Family family;
  int states;
  Grid grid;
};

// A colour for each state.
std::array<Colour, 256> state_palette(const Look& look, Theme theme);
// A colour for each density, from the faintest at index 1 to the fullest at Image::kHighestInk.
std::array<Colour, 256> density_palette(Theme theme);

}  // namespace hashlife
