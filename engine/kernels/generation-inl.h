// One generation of rows of bits, for any vector type. Highway includes this once for each target.
#if defined(HASHLIFE_GENERATION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HASHLIFE_GENERATION_INL_H
#undef HASHLIFE_GENERATION_INL_H
#else
#define HASHLIFE_GENERATION_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>

#include "engine/kernels/circuit.h"

HWY_BEFORE_NAMESPACE();
namespace hashlife::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Each element of a vector is a row of cells, one to a bit, with the lowest bit in the west. Counts
// are bit-sliced: the binary digits of a cell's count lie at that cell's position in `ones`, `twos`
// and `fours`, so a few logic operations add up the counts of all cells at once.

// A row of cells and, for each cell, the number of live ones among itself and the two beside it.
template <typename V>
struct Row {
  V cells;
  V ones;
  V twos;
};

// The sum of those counts for two adjacent rows. Adding the row above gives the 3x3 counts of the
// upper row and adding the row below those of the lower, so one sum serves both.
template <typename V>
struct Pair {
  V ones;
  V twos;
  V fours;
};

// The bits that are set in at least two of the three, which is the carry of a + b + c.
template <typename V>
HWY_INLINE V majority(V a, V b, V c) {
  return (a & b) | ((a ^ b) & c);
}

template <typename V>
HWY_INLINE Row<V> count_across(V cells) {
  // Doubling shifts left by one bit, which moves each cell's western neighbour into its place.
  const V west = cells + cells;
  const V east = hn::ShiftRight<1>(cells);
  return {cells, west ^ east ^ cells, majority(west, east, cells)};
}

template <typename V>
HWY_INLINE Pair<V> count_pair(const Row<V>& a, const Row<V>& b) {
  const V carry = a.ones & b.ones;
  return {a.ones ^ b.ones, a.twos ^ b.twos ^ carry, majority(a.twos, b.twos, carry)};
}

// B3/S23: a cell is live next if its 3x3 block holds three live cells, or four including itself.
struct LifeCircuit {
  template <typename V>
  HWY_INLINE V operator()(V cell, const Pair<V>& pair, const Row<V>& third) const {
    // The count is three or four exactly when half of it, rounded up, is two. That half is
    //   (pair.ones | third.ones) + pair.twos + third.twos + 2 * pair.fours.
    // The last factor of the result then asks for an odd count, which is three, or a live cell.
    const V half_is_odd = (pair.ones | third.ones) ^ pair.twos ^ third.twos;
    const V even_half_is_two = pair.fours ^ (pair.twos | third.twos);
    return hn::AndNot(half_is_odd, even_half_is_two) & ((pair.ones ^ third.ones) | cell);
  }
};

// Any rule that depends only on the cell and on its number of live neighbours. It adds up the 3x3
// block, and evaluates the circuit's polynomial in the four bits of that count.
class TotalisticCircuit {
 public:
  explicit TotalisticCircuit(const Circuit& circuit) {
    std::copy_n(circuit.terms.begin(), terms_.size(), terms_.begin());
  }

  template <typename V>
  HWY_INLINE V operator()(V cell, const Pair<V>& pair, const Row<V>& third) const {
    const V none = hn::Zero(hn::DFromV<V>());
    const std::array<V, 4> of_cell = {none, hn::Not(cell), cell, hn::Not(none)};
    const V ones = pair.ones ^ third.ones;
    const V carry = pair.ones & third.ones;
    const V twos = pair.twos ^ third.twos ^ carry;
    const V more_fours = majority(pair.twos, third.twos, carry);
    const V fours = pair.fours ^ more_fours;
    const V eights = pair.fours & more_fours;
    const V from_0 = of_cell[terms_[0]] ^ (ones & of_cell[terms_[1]]);
    const V from_2 = of_cell[terms_[2]] ^ (ones & of_cell[terms_[3]]);
    const V from_4 = of_cell[terms_[4]] ^ (ones & of_cell[terms_[5]]);
    const V from_6 = of_cell[terms_[6]] ^ (ones & of_cell[terms_[7]]);
    const V from_8 = of_cell[terms_[8]] ^ (ones & of_cell[terms_[9]]);
    return from_0 ^ (twos & from_2) ^ (fours & (from_4 ^ (twos & from_6))) ^ (eights & from_8);
  }

 private:
  // The coefficients, as indices into `of_cell`. Bit 0 is the value for a dead cell, and bit 1 for
  // a live one. A count is at most 9, so no later terms are needed.
  std::array<std::size_t, 10> terms_{};
};

// Advances `count` rows by one generation, in place. `count` must be even, and one more row is read
// above and below. Rows lie `stride` apart. Each vector element belongs to a separate picture,
// whose first and last columns come out wrong because they lack a neighbour.
template <typename D, typename Counting>
HWY_INLINE void advance_rows(D d, const Counting& next, hn::TFromD<D>* HWY_RESTRICT rows,
                             std::size_t stride, std::size_t count) {
  auto above = count_across(hn::Load(d, rows - stride));
  auto upper = count_across(hn::Load(d, rows));
  for (const auto* end = rows + count * stride; rows != end; rows += 2 * stride) {
    const auto lower = count_across(hn::Load(d, rows + stride));
    const auto pair = count_pair(upper, lower);
    hn::Store(next(upper.cells, pair, above), d, rows);
    upper = count_across(hn::Load(d, rows + 2 * stride));
    hn::Store(next(lower.cells, pair, upper), d, rows + stride);
    above = lower;
  }
}

// Evaluates the polynomial in the first kCount variables whose 2^kCount coefficients start at
// terms[kFirst]. It splits off the last variable v, as (v AND one half) XOR the other half.
template <std::size_t kCount, std::size_t kFirst, typename V>
HWY_INLINE V polynomial(const std::array<V, 9>& block, const V* coefficients,
                        const std::uint8_t* terms) {
  if constexpr (kCount == 0) {
    return coefficients[terms[kFirst]];
  } else {
    constexpr std::size_t kLast = kCount - 1;
    const V with = polynomial<kLast, kFirst + (1U << kLast)>(block, coefficients, terms);
    return (block[Circuit::kVariables[kLast]] & with) ^
           polynomial<kLast, kFirst>(block, coefficients, terms);
  }
}

// The next generation of the row `cells`, under a rule that is not totalistic.
template <Circuit::Kind kKind, typename V>
HWY_INLINE V next_by_block(const Circuit& circuit, V above, V cells, V below) {
  const V east = hn::ShiftRight<1>(cells);
  const std::array<V, 9> block = {
      hn::ShiftRight<1>(below), below, below + below, east, cells, cells + cells,
      hn::ShiftRight<1>(above), above, above + above};
  const std::array<V, 4> cases = {hn::Not(cells | east), hn::AndNot(east, cells),
                                  hn::AndNot(cells, east), cells & east};
  // All 16 functions of the centre and its eastern neighbour, indexed by truth table. Each is an
  // earlier one (its table without the lowest set bit) plus the case that this bit stands for.
  std::array<V, 16> coefficients{};
  coefficients[0] = hn::Zero(hn::DFromV<V>());
#pragma GCC unroll 16
  for (unsigned table = 1; table < coefficients.size(); ++table) {
    coefficients[table] = coefficients[table & (table - 1)] | cases[__builtin_ctz(table)];
  }
  return polynomial<Circuit::variables(kKind), 0>(block, coefficients.data(), circuit.terms.data());
}

template <Circuit::Kind kKind, typename D>
HWY_NOINLINE void advance_rows_by_block(D d, const Circuit& circuit,
                                        hn::TFromD<D>* HWY_RESTRICT rows, std::size_t stride,
                                        std::size_t count) {
  auto above = hn::Load(d, rows - stride);
  for (const auto* end = rows + count * stride; rows != end; rows += stride) {
    const auto cells = hn::Load(d, rows);
    hn::Store(next_by_block<kKind>(circuit, above, cells, hn::Load(d, rows + stride)), d, rows);
    above = cells;
  }
}

template <typename D>
HWY_NOINLINE void advance_rows_by_count(D d, const Circuit& circuit, hn::TFromD<D>* rows,
                                        std::size_t stride, std::size_t count) {
  advance_rows(d, TotalisticCircuit(circuit), rows, stride, count);
}

// Like advance_rows(), but picks the code that suits the circuit's kind.
template <typename D>
HWY_INLINE void advance_any_rows(D d, const Circuit& circuit, hn::TFromD<D>* rows,
                                 std::size_t stride, std::size_t count) {
  using enum Circuit::Kind;
  if (circuit.kind == kLife) return advance_rows(d, LifeCircuit(), rows, stride, count);
  if (circuit.kind == kTotalistic) return advance_rows_by_count(d, circuit, rows, stride, count);
  if (circuit.kind == kMoore) return advance_rows_by_block<kMoore>(d, circuit, rows, stride, count);
  if (circuit.kind == kHexagonal)
    return advance_rows_by_block<kHexagonal>(d, circuit, rows, stride, count);
  advance_rows_by_block<kVonNeumann>(d, circuit, rows, stride, count);
}

}  // namespace hashlife::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
