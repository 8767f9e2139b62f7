#pragma once

#include <array>
#include <bitset>
#include <cstdint>

#include "engine/rules/transition.h"

namespace hashlife {

// One generation of a two-state rule, in the form needed by the code that keeps a cell in each bit
// of a vector.
//
// Life has logic of its own. Any other rule is written as a polynomial in a few one-bit variables,
// with AND as the product and XOR as the sum. Its coefficients are not constants but functions of
// one or two more cells. There are so few such functions that the kernel computes them all, and
// each coefficient then costs only a load.
struct Circuit {
  enum class Kind : std::uint8_t {
    kLife,
    // The variables are the four bits of the number of live cells in the 3x3 block. A coefficient
    // is a function of the centre cell.
    kTotalistic,
    // In the remaining kinds, the variables are the neighbours other than the eastern one. A
    // coefficient is a function of the centre cell and its eastern neighbour.
    kVonNeumann,
    kHexagonal,
    kMoore,
  };

  // The neighbours that are variables, as bit positions in a block (see BlockRule): N, W, S, NW,
  // SE, NE, SW. A von Neumann rule needs only the first three, and a hexagonal rule the first five.
  static constexpr std::array<unsigned, 7> kVariables = {7, 5, 1, 8, 0, 6, 2};
  static constexpr std::size_t variables(Kind kind) {
    return kind == Kind::kVonNeumann ? 3 : (kind == Kind::kHexagonal ? 5 : 7);
  }

  Circuit() = default;
  explicit Circuit(const std::bitset<512>& lives);

  // A rule's two circuits have the same kind, except that one may be kLife and the other
  // kTotalistic. Life has its terms too, so that it can then count as totalistic.
  Kind kind = Kind::kLife;
  // terms[i] is the coefficient of the product of the variables whose bits are set in i. It is a
  // truth table: its bit number centre + 2 * east is its value for those two cells. A totalistic
  // table has no east, and so only two bits.
  std::array<std::uint8_t, 128> terms{};
};

// The circuits for even and for odd generations. Under B0 the background is itself live, either
// always or in every other generation, so the circuits step the cells that differ from it.
std::array<Circuit, 2> circuits_for(const BlockRule& rule);

}  // namespace hashlife
