#include "engine/rules/table_rule.h"

#include <bit>

namespace hashlife {
namespace {

unsigned neighbours_in(const TableRule::Order& order) {
  unsigned neighbours = 0;
  for (const CellRule::Place place : order) neighbours |= CellRule::bit_of(place);
  return neighbours;
}

}  // namespace

TableRule::TableRule(Budget& budget, const Control& control, int states, std::vector<Order> orders,
                     bool permute)
    : CellRule(budget, neighbours_in(orders.front())),
      control_(&control),
      states_(states),
      orders_(std::move(orders)),
      permute_(permute),
      accepting_(budget),
      results_(budget) {}

void TableRule::add(std::span<const States> inputs, std::uint8_t result) {
  const std::size_t number = results_.size();
  accepting_.resize(word(number + 64, 0, 0));
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    for (std::size_t state = 0; state < states_; ++state) {
      if (inputs[input][state]) accepting_[word(number, input, state)] |= 1ULL << number % 64;
    }
  }
  results_.push_back(result);
}

std::uint8_t TableRule::next(const Block& block) const {
  // In a long table one block can take milliseconds, so check each time whether to stop.
  control_->check();
  for (std::size_t first = 0; first < results_.size(); first += 64) {
    const std::uint64_t candidates = accepting_[word(first, 0, block[kC])];
    if (candidates == 0) continue;
    const std::uint64_t matches = permute_ ? under_permutations(block, first, candidates)
                                           : under_symmetries(block, first, candidates);
    if (matches != 0) return results_[first + std::countr_zero(matches)];
  }
  return block[kC];
}

std::uint64_t TableRule::under_symmetries(const Block& block, std::size_t first,
                                          std::uint64_t candidates) const {
  std::uint64_t matches = 0;
  for (const Order& order : orders_) {
    std::uint64_t left = candidates;
    for (std::size_t i = 0; i < order.size() && left != 0; ++i) {
      left &= accepting_[word(first, i + 1, block[order[i]])];
    }
    matches |= left;
  }
  return matches;
}

// Matches under `permute` without trying every permutation. For each subset of the neighbours,
// filled_by[subset] holds the transitions whose first inputs that subset can fill in some order.
// Subsets grow by one neighbour at a time, until they hold them all.
std::uint64_t TableRule::under_permutations(const Block& block, std::size_t first,
                                            std::uint64_t candidates) const {
  const Order& order = orders_.front();
  const unsigned all = (1U << order.size()) - 1;
  std::array<std::uint64_t, 256> filled_by{candidates};
  for (unsigned used = 0; used < all; ++used) {
    if (filled_by[used] == 0) continue;
    const std::size_t input = std::popcount(used) + 1;
    for (unsigned free = all & ~used; free != 0; free &= free - 1) {
      const int i = std::countr_zero(free);
      filled_by[used | 1U << i] |=
          filled_by[used] & accepting_[word(first, input, block[order[i]])];
    }
  }
  return filled_by[all];
}

}  // namespace hashlife
