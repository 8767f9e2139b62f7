#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "engine/core/page_array.h"
#include "engine/rules/transition.h"

namespace hashlife {

// Any function of the states in the 3x3 block. It may be slow, as answers are kept in a cache that
// all threads share.
class CellRule {
 public:
  // Row by row.
  using Block = std::array<std::uint8_t, 9>;
  enum Place : std::uint8_t { kNW, kN, kNE, kW, kC, kE, kSW, kS, kSE };

  // `neighbours` are those that matter, as in BlockRule.
  CellRule(Budget& budget, unsigned neighbours);
  CellRule(const CellRule&) = delete;
  CellRule& operator=(const CellRule&) = delete;
  virtual ~CellRule() = default;

  [[nodiscard]] virtual std::uint8_t next(const Block& block) const = 0;

  void advance(const CellPass& pass) const;

  static constexpr unsigned bit_of(unsigned place) { return 1U << (8 - place); }

 private:
  std::uint8_t learn(std::uint64_t word, std::uint64_t key, std::atomic<std::uint64_t>& slot) const;

  PageArray cache_;
  std::array<std::uint32_t, 3> row_masks_{};  // A byte for each cell that matters.
};

}  // namespace hashlife
