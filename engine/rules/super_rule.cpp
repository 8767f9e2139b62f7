#include "engine/rules/super_rule.h"

#include <bit>

namespace hashlife {
namespace {

// A set of states, in which bit n stands for state n.
using StateSet = unsigned;

constexpr StateSet kLiveStates = 0xaaaaaaaa;
constexpr int kWall = SuperRule::kWall;
constexpr int kFirstWithoutTrail = SuperRule::kFirstWithoutTrail;

constexpr bool has(StateSet states, int state) { return (states >> state & 1) != 0; }

int after_death(int own) {
  if (own >= kFirstWithoutTrail) return 0;
  return own == 5 ? 4 : own + 1;
}

// The state of a cell that is born from state `own`. `parents` are the states of its live
// neighbours.
int after_birth(int own, StateSet parents) {
  constexpr StateSet kWithoutTrail = kLiveStates >> kFirstWithoutTrail << kFirstWithoutTrail;
  constexpr StateSet kOwnTrails = 1U << 9 | 1U << 11;
  if (own == 4 || own == 8) return own - 1;
  // Whether the parents, leaving aside any in state `mark`, all have the same state, and that state
  // is among `states`.
  const auto one_of = [&](StateSet states, int mark) {
    const StateSet others = parents & ~(1U << mark);
    return std::has_single_bit(others) && (others & states) != 0;
  };
  if (one_of(kWithoutTrail, 3) || one_of(kOwnTrails, 7)) return 31 - std::countl_zero(parents);
  return (parents & ~(kWithoutTrail | 1U << 7)) == 0 ? kFirstWithoutTrail : 1;
}

// The next state of a dead cell that is not born. Some label states react to the states `around`.
int while_dead(int own, StateSet around) {
  const bool touched = (around & kLiveStates) != 0;
  switch (own) {
    case 14:
      return 0;
    case 16:
      return touched || has(around, 14) ? 14 : own;
    case 18:
      return has(around, 22) ? 22 : own;
    case 20:
    case 22:
      return has(around, own - 2) ? own - 2 : own;
    case 24:
      return touched || has(around, 14) || has(around, 18) ? 18 : own;
    default:
      return own;
  }
}

}  // namespace

std::uint8_t SuperRule::next(const Block& block) const {
  unsigned live = 0;
  StateSet around = 0;
  for (unsigned place = 0; place < block.size(); ++place) {
    live |= block[place] % 2 * bit_of(place);
    around |= place != kC ? 1U << block[place] : 0;
  }
  const int own = block[kC];
  const bool lives = base_.lives[live];
  if (has(around, kWall) && (own == 7 || own == 8 || own >= kFirstWithoutTrail)) return 0;
  if (own % 2 == 1) return lives && !has(around, kWall) ? own : after_death(own);
  return lives && own != kWall ? after_birth(own, around & kLiveStates) : while_dead(own, around);
}

}  // namespace hashlife
