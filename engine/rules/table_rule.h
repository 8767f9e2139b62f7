#pragma once

#include <bitset>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/core/control.h"
#include "engine/rules/cell_rule.h"

namespace hashlife {

// A list of transitions, of which the first that matches applies. If none does, the cell keeps its
// state. Each bit of a word stands for a transition, so 64 are tried at once. A transition is not
// copied for each of its symmetries: the block is read in each symmetric order instead.
class TableRule : public CellRule {
 public:
  using States = std::bitset<kMostStates>;
  // Neighbours, in the order in which a transition lists them.
  using Order = std::vector<Place>;

  // A block matches in any of the `orders`, or with `permute` in any order at all.
  TableRule(Budget& budget, const Control& control, int states, std::vector<Order> orders,
            bool permute);

  // Appends a transition. `inputs` are the states that it accepts for the centre, and then for each
  // neighbour.
  void add(std::span<const States> inputs, std::uint8_t result);

  [[nodiscard]] std::uint8_t next(const Block& block) const override;

 private:
  // An index into accepting_. The word there has a bit for each transition in the group of 64 that
  // includes number `first`, which is set if the transition accepts `state` as that input.
  [[nodiscard]] std::size_t word(std::size_t first, std::size_t input, std::size_t state) const {
    return (first / 64 * (orders_.front().size() + 1) + input) * states_ + state;
  }
  // These two return the `candidates`, among the 64 transitions from `first`, that match the
  // block's neighbours: in one of orders_, or in any permutation.
  [[nodiscard]] std::uint64_t under_symmetries(const Block& block, std::size_t first,
                                               std::uint64_t candidates) const;
  [[nodiscard]] std::uint64_t under_permutations(const Block& block, std::size_t first,
                                                 std::uint64_t candidates) const;

  const Control* control_;
  std::size_t states_;
  std::vector<Order> orders_;
  bool permute_;
  Vector<std::uint64_t> accepting_;
  Vector<std::uint8_t> results_;
};

}  // namespace hashlife
