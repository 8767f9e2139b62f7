#include "engine/analysis/recurrence.h"

#include <algorithm>

namespace hashlife {

void Recurrence::add(Residue term) {
  terms_.push_back(term);
  repair_.insert(repair_.begin(), Residue());
  Residue error;
  for (std::size_t i = 0; i <= order_; ++i) error = error + factors_[i] * terms_[terms() - 1 - i];
  if (error == Residue()) return;
  const Polynomial before = factors_;
  factors_.resize(std::max(factors_.size(), repair_.size()));
  for (std::size_t i = 0; i < repair_.size(); ++i) factors_[i] = factors_[i] - error * repair_[i];
  if (2 * order_ >= terms()) return;
  order_ = terms() - order_;
  repair_ = before;
  const Residue scale = error.inverse();
  for (Residue& factor : repair_) factor = factor * scale;
}

// Computes x^number modulo the characteristic polynomial, by repeated squaring. The wanted term is
// the sum of the first terms, weighted by the coefficients of that remainder.
Residue Recurrence::at(const BigInt& number) const {
  Polynomial weights = {{0, 1}};
  for (int bit = number.bit_width(); bit-- > 0;) {
    const std::size_t shift = number.bit(bit) ? 1 : 0;
    Polynomial square(2 * weights.size());
    for (std::size_t i = 0; i < weights.size(); ++i) {
      for (std::size_t j = 0; j < weights.size(); ++j) {
        square[i + j + shift] = square[i + j + shift] + weights[i] * weights[j];
      }
    }
    for (; square.size() > order_; square.pop_back()) {
      const std::size_t top = square.size() - 1;
      for (std::size_t i = 1; i <= order_; ++i)
        square[top - i] = square[top - i] - square[top] * factors_[i];
    }
    weights = square;
  }
  Residue sum;
  for (std::size_t i = 0; i < weights.size(); ++i) sum = sum + weights[i] * terms_[i];
  return sum;
}

Recurrence Recurrence::starting_with(std::vector<Residue> terms) const {
  Recurrence other = *this;
  other.terms_ = std::move(terms);
  return other;
}

bool Recurrence::has_root(Residue root) const {
  Residue sum;
  for (std::size_t i = 0; i <= order_; ++i) sum = sum * root + factors_[i];
  return sum == Residue();
}

std::pair<Recurrence, std::size_t> Recurrence::without_cycles(std::size_t most) const {
  std::vector<Residue> all = terms_;
  while (all.size() < most * (2 * order_ + 1)) {
    Residue next;
    for (std::size_t i = 1; i <= order_; ++i) next = next - factors_[i] * all[all.size() - i];
    all.push_back(next);
  }
  std::pair<Recurrence, std::size_t> best = {*this, 1};
  for (std::size_t step = 2; step <= most; ++step) {
    Recurrence sparse;
    for (std::size_t i = 0; i <= 2 * order_; ++i) sparse.add(all[i * step]);
    if (sparse.order_ < best.first.order_) best = {sparse, step};
  }
  return best;
}

}  // namespace hashlife
