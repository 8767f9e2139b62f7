#pragma once

#include <numeric>

#include "engine/core/budget.h"

namespace hashlife {

// Union-find over the numbers from 0 up. Each set is named by its least member.
class DisjointSets {
 public:
  DisjointSets(std::size_t count, Budget& budget) : parents_(count, 0, budget) {
    std::iota(parents_.begin(), parents_.end(), 0);
  }

  std::size_t find(std::size_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  // Returns the names that the two sets had: first the one that stays. They are equal if they were
  // one set already.
  std::pair<std::size_t, std::size_t> unite(std::size_t one, std::size_t other) {
    const std::pair<std::size_t, std::size_t> names = std::minmax(find(one), find(other));
    parents_[names.second] = names.first;
    return names;
  }

 private:
  Vector<std::size_t> parents_;
};

}  // namespace hashlife
