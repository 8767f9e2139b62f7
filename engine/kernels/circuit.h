#pragma once

#include <array>
#include <bitset>
#include <cstdint>

#include "engine/rules/transition.h"

namespace hashlife {

// One generation of a two-state rule, for the code that steps a cell in every bit. Rules other than
// Life are polynomials with exclusive or for their sum, whose coefficients each cost only a load.
struct Circuit {
  enum class Kind : std::uint8_t {
    kLife,
    // Over the bits of the 3x3 block's count. A coefficient is a function of the centre.
    kTotalistic,
    // Over the neighbours themselves. A coefficient is a function of the centre and its eastern
    // neighbour.
    kVonNeumann,
    kHexagonal,
    kMoore,
  };

  // The other neighbours, as bits of a block, in an order whose first few serve the smaller kinds.
  static constexpr std::array<unsigned, 7> kVariables = {7, 5, 1, 8, 0, 6, 2};
  static constexpr std::size_t variables(Kind kind) {
    return kind == Kind::kVonNeumann ? 3 : (kind == Kind::kHexagonal ? 5 : 7);
  }

  Circuit() = default;
  explicit Circuit(const std::bitset<512>& lives);

  // If it is not totalistic, it is the same for both of a rule's circuits.
  Kind kind = Kind::kLife;
  // Truth tables, in which the centre is the lowest bit of the index.
  std::array<std::uint8_t, 128> terms{};
};

// For even and for odd generations. They step the cells that differ from the background, which
// under B0 is itself live, always or in turn.
std::array<Circuit, 2> circuits_for(const BlockRule& rule);

}  // namespace hashlife
