#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "engine/core/page_array.h"
#include "engine/rules/transition.h"

namespace hashlife {

// A rule whose next state is any function of the states in the 3x3 block. A subclass supplies that
// function as next(). It may be slow, as its answers are kept in a cache that all threads share.
class CellRule {
 public:
  // The states of a 3x3 block, row by row, indexed by Place.
  using Block = std::array<std::uint8_t, 9>;
  enum Place : std::uint8_t { kNW, kN, kNE, kW, kC, kE, kSW, kS, kSE };

  // `neighbours` is a mask, as in BlockRule, of the neighbours that next() depends on. The others
  // are left out of the cache's keys.
  CellRule(Budget& budget, unsigned neighbours);
  virtual ~CellRule() = default;

  [[nodiscard]] virtual std::uint8_t next(const Block& block) const = 0;

  void advance(const CellPass& pass) const;

  // The bit that stands for a Place in the masks of BlockRule.
  static constexpr unsigned bit_of(unsigned place) { return 1U << (8 - place); }

 private:
  // Handles a cache miss: asks next(), and stores its answer in the slot.
  std::uint8_t learn(std::uint64_t word, std::uint64_t key, std::atomic<std::uint64_t>& slot) const;

  PageArray cache_;
  // For each row of the block, a mask with 0xff in the byte of each cell that the rule depends on.
  std::array<std::uint32_t, 3> row_masks_{};
};

}  // namespace hashlife
