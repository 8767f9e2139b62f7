// One generation of rows of bits, for any vector type. Highway includes this once for each target.
#if defined(HASHLIFE_GENERATION_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HASHLIFE_GENERATION_INL_H
#undef HASHLIFE_GENERATION_INL_H
#else
#define HASHLIFE_GENERATION_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>

#include "engine/rules/rule.h"

HWY_BEFORE_NAMESPACE();
namespace hashlife::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Counts are bit-sliced: each cell has one bit in each of `ones`, `twos` and `fours`.

// A row's cells, and how many live among each cell and the two beside it.
template <typename V>
struct Row {
  V cells;
  V ones;
  V twos;
};

// The same count over two rows. The rows above and below the pair both use it.
template <typename V>
struct Pair {
  V ones;
  V twos;
  V fours;
};

template <typename V>
HWY_INLINE V majority(V a, V b, V c) {
  return (a & b) | ((a ^ b) & c);
}

template <typename V>
HWY_INLINE Row<V> count_across(V cells) {
  const V west = cells + cells;
  const V east = hn::ShiftRight<1>(cells);
  return {cells, west ^ east ^ cells, majority(west, east, cells)};
}

template <typename V>
HWY_INLINE Pair<V> count_pair(const Row<V>& a, const Row<V>& b) {
  const V carry = a.ones & b.ones;
  return {a.ones ^ b.ones, a.twos ^ b.twos ^ carry, majority(a.twos, b.twos, carry)};
}

// B3/S23: the 3x3 block holds three live cells, or four with the cell itself.
struct LifeCircuit {
  template <typename V>
  HWY_INLINE V operator()(V cell, const Pair<V>& pair, const Row<V>& third) const {
    // Three or four means that half the count, rounded up, is exactly two.
    const V half_is_odd = (pair.ones | third.ones) ^ pair.twos ^ third.twos;
    const V even_half_is_two = pair.fours ^ (pair.twos | third.twos);
    return hn::AndNot(half_is_odd, even_half_is_two) & ((pair.ones ^ third.ones) | cell);
  }
};

// Any B/S rule: the bits of the block's count select the answer.
template <typename Lane>
class TotalisticCircuit {
 public:
  explicit TotalisticCircuit(const Rule& rule) {
    const auto mask = [](unsigned bits) { return static_cast<Lane>(Lane{0} - (bits & 1)); };
    for (unsigned count = 0; count < if_dead_.size(); ++count) {
      if_dead_[count] = mask(rule.birth >> count);
      change_if_live_[count] = if_dead_[count] ^ mask(rule.survival << 1U >> count);
    }
  }

  template <typename V>
  HWY_INLINE V operator()(V cell, const Pair<V>& pair, const Row<V>& third) const {
    const V ones = pair.ones ^ third.ones;
    const V carry = pair.ones & third.ones;
    const V twos = pair.twos ^ third.twos ^ carry;
    const V more_fours = majority(pair.twos, third.twos, carry);
    const V to_three = select(twos, either(0, cell, ones), either(2, cell, ones));
    const V to_seven = select(twos, either(4, cell, ones), either(6, cell, ones));
    return select(pair.fours & more_fours, select(pair.fours ^ more_fours, to_three, to_seven),
                  either(8, cell, ones));
  }

 private:
  template <typename V>
  static HWY_INLINE V select(V bit, V if_clear, V if_set) {
    return if_clear ^ (bit & (if_clear ^ if_set));
  }

  template <typename V>
  HWY_INLINE V answer(std::size_t count, V cell) const {
    const hn::DFromV<V> d;
    return hn::Set(d, if_dead_[count]) ^ (cell & hn::Set(d, change_if_live_[count]));
  }

  // The answer for an even count or the one after it.
  template <typename V>
  HWY_INLINE V either(std::size_t count, V cell, V ones) const {
    return select(ones, answer(count, cell), answer(count + 1, cell));
  }

  std::array<Lane, 10> if_dead_{};
  std::array<Lane, 10> change_if_live_{};
};

// Steps an even `count` of rows in place, reading one more row on either side. Rows lie `stride`
// apart, and each lane is a separate picture whose first and last columns come out wrong.
template <typename D, typename Circuit>
HWY_INLINE void advance_rows(D d, const Circuit& next, hn::TFromD<D>* HWY_RESTRICT rows,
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

}  // namespace hashlife::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
