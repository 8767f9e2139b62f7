#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "engine/core/bigint.h"
#include "engine/tree/residue.h"

namespace hashlife {

// The shortest linear recurrence that gives a series, by the Berlekamp-Massey algorithm.
class Recurrence {
 public:
  void add(Residue term);

  [[nodiscard]] std::size_t terms() const { return terms_.size(); }
  [[nodiscard]] std::size_t order() const { return order_; }
  // Whether the recurrence has predicted a term correctly. Any 2n terms can be fitted by one of
  // order n, so only the terms beyond those are evidence.
  [[nodiscard]] bool confirmed() const { return terms() > 2 * order_; }

  // Predicts the term with that index, counted from 0. The order must be above 0.
  [[nodiscard]] Residue at(const BigInt& number) const;

  // The same recurrence for another series, which starts with as many terms as the order.
  [[nodiscard]] Recurrence starting_with(std::vector<Residue> terms) const;
  // Whether the powers of `root` follow it.
  [[nodiscard]] bool has_root(Residue root) const;
  // The recurrence of every k-th term, for the least k up to `most` that gives the lowest order.
  [[nodiscard]] std::pair<Recurrence, std::size_t> without_cycles(std::size_t most) const;

 private:
  using Polynomial = std::vector<Residue>;

  std::vector<Residue> terms_;
  // The recurrence itself: the sum over i of factors_[i] * terms_[n - i] is 0 for each n >= order_.
  Polynomial factors_ = {{0, 1}};
  std::size_t order_ = 0;
  // What add() uses to correct a wrong prediction. These are the factors from before the order last
  // rose, shifted and scaled so that they give 1 at the newest term and 0 at the earlier ones.
  Polynomial repair_ = {{0, 1}};
};

}  // namespace hashlife
