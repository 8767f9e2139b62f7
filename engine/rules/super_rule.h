#pragma once

#include "engine/rules/cell_rule.h"

namespace hashlife {

// A two-state rule with 26 states for annotation, of which the odd ones are live. docs/rules.md
// lists what each does.
class SuperRule : public CellRule {
 public:
  static constexpr int kStates = 26;
  // A cell in this state never changes, and kills its live neighbours. History rules have it too.
  static constexpr int kWall = 6;
  // Live cells in this state or a higher one die to state 0, rather than to a state that marks
  // where they were.
  static constexpr int kFirstWithoutTrail = 13;

  SuperRule(Budget& budget, const BlockRule& base)
      : CellRule(budget, base.neighbours), base_(base) {}

  [[nodiscard]] std::uint8_t next(const Block& block) const override;

 private:
  BlockRule base_;
};

}  // namespace hashlife
