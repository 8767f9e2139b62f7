#include "engine/rules/von_neumann.h"

#include <absl/strings/match.h>

#include <algorithm>
#include <bit>

#include "engine/rules/cell_rule.h"

namespace hashlife {
namespace {

// The states, as Golly numbers them. A sensitised cell is under construction, and is named by the
// bits that it has received. Each kind of arrow has four states, for east, north, west and south.
// A confluent cell is named by its output now and next.
enum JvnState : std::uint8_t {
  kGround,
  kS,
  kS0,
  kS1,
  kS00,
  kS01,
  kS10,
  kS11,
  kS000,
  kOrdinary = 9,
  kExcitedOrdinary = 13,
  kSpecial = 17,
  kExcitedSpecial = 21,
  kC00 = 25,
  kC01,
  kC10,
  kC11,
  // A confluent cell at which two wires cross, by the wires that carry a signal.
  kCrossingAcross,
  kCrossingDown,
  kCrossingBoth,
};

constexpr int kDirections = 4;

bool is_arrow(int state) { return state >= kOrdinary && state < kC00; }
int direction_of(int arrow) { return (arrow - kOrdinary) % kDirections; }
// One of the four kinds, such as kOrdinary.
int kind_of(int arrow) { return arrow - direction_of(arrow); }
bool is_excited(int arrow) {
  return kind_of(arrow) == kExcitedOrdinary || kind_of(arrow) == kExcitedSpecial;
}
bool between(int state, int least, int most) { return state >= least && state <= most; }

// What a cell sees. Sets of signals have a bit for each direction in which they travel.
struct Surroundings {
  static constexpr unsigned kAcross = 0b0101;
  static constexpr unsigned kDown = 0b1010;

  explicit Surroundings(const CellRule::Block& block)
      : cell(block[CellRule::kC]),
        behind{block[CellRule::kW], block[CellRule::kS], block[CellRule::kE], block[CellRule::kN]} {
    for (int direction = 0; direction < kDirections; ++direction) {
      const int state = behind[direction];
      const unsigned bit = 1U << direction;
      if (state == kC10 || state == kC11 || state == kCrossingBoth ||
          state == kCrossingAcross + direction % 2)
        confluent |= bit;
      if (!is_arrow(state)) continue;
      if (direction_of(state) != direction) {
        ++outputs;
        continue;
      }
      ++inputs;
      if (state < kSpecial) ordinary_wires |= bit;
      if (is_excited(state)) (state < kSpecial ? ordinary : special) |= bit;
    }
  }

  // For an arrow: the cell that it points at, and whether some of these signals come from
  // elsewhere.
  [[nodiscard]] int ahead() const { return behind[(direction_of(cell) + 2) % kDirections]; }
  [[nodiscard]] bool fed_by(unsigned signals) const {
    return (signals & ~(1U << (direction_of(cell) + 2) % kDirections)) != 0;
  }
  [[nodiscard]] int as(int kind) const { return kind + direction_of(cell); }

  int cell;
  // The neighbour from which a signal in each direction would come.
  std::array<int, kDirections> behind;
  unsigned ordinary = 0;
  unsigned special = 0;
  unsigned confluent = 0;
  unsigned ordinary_wires = 0;  // The ordinary arrows that point here, excited or not.
  // The arrows that point here, and those that do not.
  int inputs = 0;
  int outputs = 0;
};

// Von Neumann's rule.

int constructed(const Surroundings& around) {
  // For each state, what a 0 and a 1 make of it.
  constexpr std::array<std::array<int, 2>, kOrdinary> kNext = {{{kGround, kS},
                                                                {kS0, kS1},
                                                                {kS00, kS01},
                                                                {kS10, kS11},
                                                                {kS000, kOrdinary + 2},
                                                                {kOrdinary + 3, kSpecial},
                                                                {kSpecial + 1, kSpecial + 2},
                                                                {kSpecial + 3, kC00},
                                                                {kOrdinary, kOrdinary + 1}}};
  return kNext[around.cell][(around.ordinary | around.special) != 0 ? 1 : 0];
}

// Each kind of arrow passes its own signals on, and is destroyed by those of the other.
int transmitted(const Surroundings& around) {
  const bool special = around.cell >= kSpecial;
  if ((special ? around.ordinary : around.special) != 0) return kGround;
  const bool fed = around.fed_by((special ? around.special : around.ordinary) | around.confluent);
  return around.as(special ? kSpecial : kOrdinary) + (fed ? kDirections : 0);
}

bool all_inputs_fire(const Surroundings& around) {
  return around.ordinary != 0 && around.ordinary == around.ordinary_wires;
}

// A confluent cell fires two generations after all its inputs do.
int delayed(const Surroundings& around) {
  const bool due = around.cell == kC01 || around.cell == kC11;
  return (due ? kC10 : kC00) + (all_inputs_fire(around) ? 1 : 0);
}

int von_neumann(const Surroundings& around) {
  if (around.cell < kOrdinary) return constructed(around);
  if (is_arrow(around.cell)) return transmitted(around);
  return around.special != 0 ? kGround : delayed(around);
}

// Nobili's rule lets wires cross at a confluent cell, and one that has no output keeps its signal.

int crossed(const Surroundings& around) {
  const bool across = (around.ordinary & Surroundings::kAcross) != 0;
  if ((around.ordinary & Surroundings::kDown) != 0) return across ? kCrossingBoth : kCrossingDown;
  return across ? kCrossingAcross : kC00;
}

int nobili(const Surroundings& around) {
  if (around.cell < kC00 || around.special != 0) return von_neumann(around);
  if (around.outputs == 2 && (around.ordinary_wires & Surroundings::kAcross) != 0 &&
      (around.ordinary_wires & Surroundings::kDown) != 0)
    return crossed(around);
  const bool keeps = around.outputs == 0 && around.cell <= kC11 && !all_inputs_fire(around);
  return keeps ? around.cell : delayed(around);
}

// Under Hutton's rule a wire builds relative to its own direction, and withdraws by itself from
// what it has finished. To write a 0 after a 1, its tip turns into a special arrow for a
// generation.

int constructed_relative(const Surroundings& around) {
  const unsigned signals = around.ordinary | around.special;
  const int direction = std::countr_zero(signals);
  const auto turned = [&](int kind, int quarters) {
    return kind + (direction + quarters) % kDirections;
  };
  const bool one = around.ordinary != 0;
  switch (around.cell) {
    case kGround:
      return one ? kS : (signals != 0 ? turned(kOrdinary, 0) : kGround);
    case kS00:
      return one ? turned(kOrdinary, 2) : kS000;
    // The rule's description leaves out cells that lose their wire or have two. What becomes of
    // them here is what bgolly does.
    case kS01:
      if (one) return around.behind[direction] + kDirections;
      return signals != 0 ? turned(kOrdinary, 3) : kS11;
    case kS10:
      return signals != 0 ? turned(kSpecial, one ? 2 : 1) : kSpecial;
    case kS11:
      return one ? kC00 : (signals != 0 ? turned(kSpecial, 3) : kExcitedOrdinary + 2);
    case kS000:
      return signals != 0 ? turned(kOrdinary, one ? 1 : 0) : kS000;
    default:
      return 2 * around.cell + (one ? 1 : 0);
  }
}

int ordinary_tip(const Surroundings& around) {
  const int ahead = around.ahead();
  const bool excited = is_excited(around.cell);
  const bool fed = around.fed_by(around.ordinary | around.confluent);
  if (around.special != 0) return kGround;
  if (excited && ahead == kS11) return fed ? kS : kGround;
  if (!fed) return around.as(excited && ahead <= kS1 ? kExcitedSpecial : kOrdinary);
  const bool finished = ahead == kS000 || ahead == (excited ? kS00 : kS01) ||
                        between(ahead, kSpecial, kExcitedSpecial - 1);
  return finished ? kGround : around.as(kExcitedOrdinary);
}

int special_tip(const Surroundings& around) {
  const int ahead = around.ahead();
  if (!is_excited(around.cell)) return transmitted(around);
  if (ahead == kGround)
    return around.as(around.fed_by(around.special) ? kExcitedSpecial : kSpecial);
  if (ahead > kS000 || around.ordinary_wires == 0) return transmitted(around);
  if (ahead <= kS00) return around.as(around.ordinary != 0 ? kExcitedOrdinary : kExcitedSpecial);
  return around.ordinary != 0 ? kGround : around.as(kOrdinary);
}

int hutton(const Surroundings& around) {
  if (around.cell < kOrdinary) return constructed_relative(around);
  if (is_arrow(around.cell))
    return around.cell < kSpecial ? ordinary_tip(around) : special_tip(around);
  if (around.special != 0) return kGround;
  const bool crossing =
      around.cell > kC11 || (around.cell == kC00 && around.inputs == 2 && around.outputs == 2);
  return crossing ? crossed(around) : delayed(around);
}

class VonNeumannRule : public CellRule {
 public:
  using Next = int (*)(const Surroundings&);

  VonNeumannRule(Budget& budget, Next function)
      : CellRule(budget, BlockRule::kVonNeumann), next_(function) {}

  [[nodiscard]] std::uint8_t next(const Block& block) const override {
    return static_cast<std::uint8_t>(next_(Surroundings(block)));
  }

 private:
  Next next_;
};

}  // namespace

std::optional<Rule::Definition> von_neumann_rule(const std::string& name, Budget& budget) {
  for (const auto& [known, states, next] : {std::tuple("JvN29", 29, &von_neumann),
                                            {"Nobili32", 32, &nobili},
                                            {"Hutton32", 32, &hutton}}) {
    if (!absl::EqualsIgnoreCase(name, known)) continue;
    return {{.name = known,
             .family = Rule::Family::kVonNeumann,
             .states = states,
             .transition = std::make_shared<VonNeumannRule>(budget, next)}};
  }
  return std::nullopt;
}

}  // namespace hashlife
