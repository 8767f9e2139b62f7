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
#include <utility>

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

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
// Any function of three bits, by its truth table, in one instruction. Compilers find few of these
// by themselves, and Highway has no name for most.
template <int kTable, typename V>
HWY_INLINE V gate(V a, V b, V c) {
  asm("vpternlogd %3, %2, %1, %0" : "+v"(a.raw) : "v"(b.raw), "v"(c.raw), "i"(kTable));
  return a;
}
#endif

// The bits that are set in at least two of the three, which is the carry of a + b + c.
template <typename V>
HWY_INLINE V majority(V a, V b, V c) {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
  return gate<0xe8>(a, b, c);
#else
  return (a & b) | ((a ^ b) & c);
#endif
}

template <typename V>
HWY_INLINE Row<V> count_across(V cells) {
  // Doubling shifts left by one bit, which moves each cell's western neighbour into its place.
  const V west = cells + cells;
  const V east = hn::ShiftRight<1>(cells);
  return {cells, west ^ east ^ cells, majority(west, east, cells)};
}

// A circuit takes the cells, and the counts of the three rows of their 3x3 blocks in any order.

// B3/S23: a cell is live next if its 3x3 block holds three live cells, or four including itself.
struct LifeCircuit {
  template <typename V>
  HWY_INLINE V operator()(V cell, const Row<V>& a, const Row<V>& b, const Row<V>& c) const {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    // The last three gates come from a search through all such circuits, and have no plainer
    // meaning.
    const V ones = a.ones ^ b.ones ^ c.ones;
    const V fours = majority(a.twos, b.twos, c.twos);
    return gate<0x42>(
        ones, gate<0x35>(ones, fours, cell),
        gate<0x43>(majority(a.ones, b.ones, c.ones), a.twos ^ b.twos ^ c.twos, fours));
#else
    const V carry = a.ones & b.ones;
    const V ones = a.ones ^ b.ones;
    const V twos = a.twos ^ b.twos ^ carry;
    const V fours = majority(a.twos, b.twos, carry);
    // That was a + b. With c, the count is three or four exactly when half of it, rounded up, is
    // two. That half is (ones | c.ones) + twos + c.twos + 2 * fours. The last factor of the result
    // then asks for an odd count, which is three, or a live cell.
    const V half_is_odd = (ones | c.ones) ^ twos ^ c.twos;
    const V even_half_is_two = fours ^ (twos | c.twos);
    return hn::AndNot(half_is_odd, even_half_is_two) & ((ones ^ c.ones) | cell);
#endif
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
  HWY_INLINE V operator()(V cell, const Row<V>& a, const Row<V>& b, const Row<V>& c) const {
    const V none = hn::Zero(hn::DFromV<V>());
    const std::array<V, 4> of_cell = {none, hn::Not(cell), cell, hn::Not(none)};
    const V ones = a.ones ^ b.ones ^ c.ones;
    const V carry = majority(a.ones, b.ones, c.ones);
    const V some_twos = a.twos ^ b.twos ^ c.twos;
    const V some_fours = majority(a.twos, b.twos, c.twos);
    const V twos = some_twos ^ carry;
    const V fours = some_fours ^ (some_twos & carry);
    const V eights = some_fours & some_twos & carry;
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
    const auto below = count_across(hn::Load(d, rows + 2 * stride));
    // Both rows start by adding the same two counts, which the compiler does once.
    hn::Store(next(upper.cells, upper, lower, above), d, rows);
    hn::Store(next(lower.cells, upper, lower, below), d, rows + stride);
    above = lower;
    upper = below;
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

// The code below keeps one picture in an array of vectors, with consecutive rows in consecutive
// elements. That takes a few shuffles, but fills the vectors even if there is only one picture.

// The next generation of the rows `cells`, under a circuit of that kind.
template <Circuit::Kind kKind, typename V>
HWY_INLINE V next_rows(const Circuit& circuit, V above, V cells, V below) {
  if constexpr (kKind == Circuit::Kind::kLife || kKind == Circuit::Kind::kTotalistic) {
    // Counting is the same in both directions, so here columns take the place of rows.
    const Row<V> column = {cells, above ^ cells ^ below, majority(above, cells, below)};
    const Row<V> west = {cells, column.ones + column.ones, column.twos + column.twos};
    const Row<V> east = {cells, hn::ShiftRight<1>(column.ones), hn::ShiftRight<1>(column.twos)};
    if constexpr (kKind == Circuit::Kind::kLife) {
      return LifeCircuit()(cells, west, east, column);
    } else {
      return TotalisticCircuit(circuit)(cells, west, east, column);
    }
  } else {
    return next_by_block<kKind>(circuit, above, cells, below);
  }
}

// The vector that starts kRows rows below the start of `rows[0]`. Highway 1.0 cannot shift across a
// whole vector, so this asks the compiler.
template <std::size_t kRows, typename V, std::size_t... kElement>
HWY_INLINE V rows_below(const V* rows, std::index_sequence<kElement...> /*elements*/) {
  constexpr std::size_t kCount = sizeof...(kElement);
  using Words [[gnu::vector_size(sizeof(V))]] = std::uint64_t;  // NOLINT(*-identifier-naming)
  const V* first = rows + kRows / kCount;
  if constexpr (kRows % kCount == 0) {
    return *first;
  } else {
    const Words shifted = __builtin_shufflevector(__builtin_bit_cast(Words, first[0]),
                                                  __builtin_bit_cast(Words, first[1]),
                                                  (kElement + kRows % kCount)...);
    return __builtin_bit_cast(V, shifted);
  }
}

// Advances the first `count` vectors by one generation, in place, and moves the picture up by one
// row. It reads two rows beyond them.
template <Circuit::Kind kKind, typename V>
HWY_INLINE void advance_and_raise(const Circuit& circuit, V* rows, std::size_t count) {
  constexpr auto kElements = std::make_index_sequence<sizeof(V) / sizeof(std::uint64_t)>();
  const auto advance = [&](std::size_t i) HWY_ATTR {
    rows[i] = next_rows<kKind>(circuit, rows[i], rows_below<1>(rows + i, kElements),
                               rows_below<2>(rows + i, kElements));
  };
  // Only the circuits that count are short enough to stay in registers.
  if constexpr (kKind <= Circuit::Kind::kTotalistic) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < count; ++i) advance(i);
  } else {
#pragma GCC unroll 1
    for (std::size_t i = 0; i < count; ++i) advance(i);
  }
}

}  // namespace hashlife::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
