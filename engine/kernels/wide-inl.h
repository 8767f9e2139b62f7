// One generation of Larger than Life at short range, counted in bytes. Highway includes this once
// for each target.
#if defined(HASHLIFE_WIDE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HASHLIFE_WIDE_INL_H
#undef HASHLIFE_WIDE_INL_H
#else
#define HASHLIFE_WIDE_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <span>

#include "engine/rules/transition.h"

HWY_BEFORE_NAMESPACE();
namespace hashlife::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using CountTag = hn::CappedTag<std::int16_t, 32>;
using NarrowTag = hn::Rebind<std::uint8_t, CountTag>;
using CountVector = hn::Vec<CountTag>;

// Running totals down the columns of a piece of the pattern and its margin: for each cell, the
// number of live cells above it, modulo 256. The count in any column of the rule's neighbourhood is
// then the difference of two totals. A piece is at most kWidth by kHeight cells.
class ColumnSums {
 public:
  static constexpr std::ptrdiff_t kWidth = 192;
  static constexpr std::ptrdiff_t kHeight = 96;

  // Sums to the east of the piece are left unset. They are read, but only for cells outside it.
  // NOLINTNEXTLINE(*-member-init)
  ColumnSums(const CellPass& piece, std::ptrdiff_t range) : range_(range) {
    const NarrowTag d;
    const auto elements = static_cast<std::ptrdiff_t>(hn::Lanes(d));
    for (std::ptrdiff_t x = 0; x < piece.width + 2 * range; x += elements) {
      const std::uint8_t* cells = piece.from - range * piece.stride - range + x;
      auto sum = hn::Zero(d);
      hn::Store(sum, d, &sums_[x]);
      for (std::ptrdiff_t y = 0; y < piece.height + 2 * range; ++y, cells += piece.stride) {
        sum = sum - hn::VecFromMask(d, hn::LoadU(d, cells) == hn::Set(d, 1));
        hn::Store(sum, d, &sums_[(y + 1) * kStride + x]);
      }
      for (std::ptrdiff_t y = piece.height; y % kRows != 0; ++y) {
        hn::Store(sum, d, &sums_[(y + 2 * range + 1) * kStride + x]);
      }
    }
  }

  // counts() gives the live cells in the neighbourhood of each cell of a vector that starts at (x,
  // y). It does kRows rows at once, so that they share the work of locating each column.
  static constexpr std::ptrdiff_t kRows = 4;
  [[nodiscard]] HWY_INLINE std::array<CountVector, kRows> counts(
      std::span<const WideRule::Column> columns, std::ptrdiff_t x, std::ptrdiff_t y) const {
    // The counts of this many columns can be added in a byte without overflow, even at the longest
    // range. Only then are they widened to 16 bits.
    constexpr std::size_t kGroup = 255 / (2 * WideRule::kLongestByteRange + 1);
    const NarrowTag d;
    const std::uint8_t* centre = &sums_[(range_ + y) * kStride + range_ + x];
    std::array<CountVector, kRows> totals{};
    totals.fill(hn::Zero(CountTag()));
    if (none_live_around(centre)) return totals;
    for (std::size_t first = 0; first < columns.size(); first += kGroup) {
      std::array<hn::Vec<NarrowTag>, kRows> parts{};
      parts.fill(hn::Zero(d));
      for (const auto& [dx, top, bottom] :
           columns.subspan(first, std::min(kGroup, columns.size() - first))) {
        const std::uint8_t* above = centre + top * kStride + dx;
        const std::uint8_t* below = centre + (bottom + 1) * kStride + dx;
#pragma GCC unroll 4
        for (std::ptrdiff_t row = 0; row < kRows; ++row) {
          parts[row] = parts[row] + hn::LoadU(d, below + row * kStride) -
                       hn::LoadU(d, above + row * kStride);
        }
      }
#pragma GCC unroll 4
      for (std::ptrdiff_t row = 0; row < kRows; ++row) {
        totals[row] = totals[row] + hn::PromoteTo(CountTag(), parts[row]);
      }
    }
    return totals;
  }

 private:
  // A shortcut for empty space. True only if no cell is live within range of the cells that
  // counts() is working on, as shown by equal totals above and below them.
  [[nodiscard]] HWY_INLINE bool none_live_around(const std::uint8_t* centre) const {
    const NarrowTag d;
    const auto elements = static_cast<std::ptrdiff_t>(hn::Lanes(d));
    auto live = hn::Zero(d);
    for (std::ptrdiff_t dx = -range_; dx < range_ + elements; dx += elements) {
      live = live | (hn::LoadU(d, centre + (range_ + kRows) * kStride + dx) ^
                     hn::LoadU(d, centre - range_ * kStride + dx));
    }
    return hn::AllTrue(d, live == hn::Zero(d));
  }

  static constexpr std::ptrdiff_t kMargins = 2 * WideRule::kLongestByteRange;
  // The stride is not a power of two, so that rows do not compete for the same cache sets.
  static constexpr std::ptrdiff_t kStride = kWidth + kMargins + 64;

  alignas(64) std::array<std::uint8_t, (kHeight + kMargins + 1) * kStride> sums_;
  std::ptrdiff_t range_;
};

HWY_INLINE CountVector all_counts(int value) {
  return hn::Set(CountTag(), static_cast<std::int16_t>(value));
}

// A mask of the elements whose count lies in one of the `wanted` intervals.
HWY_INLINE auto among(std::span<const WideRule::Counts> wanted, CountVector count) {
  auto found = count < all_counts(0);
  for (const auto& [least, most] : wanted) {
    found = hn::Or(found, hn::And(count > all_counts(least - 1), count < all_counts(most + 1)));
  }
  return found;
}

inline void advance_wide_piece(const WideRule& rule, const WideRule::Phase& phase,
                               const CellPass piece) {
  const ColumnSums sums(piece, rule.range);
  const std::span columns(rule.columns);
  const std::span birth(phase.birth);
  const std::span survival(phase.survival);
  const CountVector last_state = all_counts(rule.states - 1);
  const CountVector one = all_counts(1);
  const auto elements = static_cast<std::ptrdiff_t>(hn::Lanes(CountTag()));
  for (std::ptrdiff_t y = 0; y < piece.height; y += ColumnSums::kRows) {
    for (std::ptrdiff_t x = (piece.width - 1) / elements * elements; x >= 0; x -= elements) {
      const auto counts = sums.counts(columns, x, y);
      for (std::ptrdiff_t row = 0; row < std::min(ColumnSums::kRows, piece.height - y); ++row) {
        const std::ptrdiff_t at = (y + row) * piece.stride + x;
        const CountVector states =
            hn::PromoteTo(CountTag(), hn::LoadU(NarrowTag(), piece.from + at));
        const auto empty = states < one;
        const auto lives = hn::Or(hn::And(empty, among(birth, counts[row])),
                                  hn::And(states == one, among(survival, counts[row])));
        const CountVector older =
            hn::IfThenZeroElse(hn::Or(empty, states == last_state), states + one);
        hn::StoreU(hn::DemoteTo(NarrowTag(), hn::IfThenElse(lives, one, older)), NarrowTag(),
                   piece.to + at);
      }
    }
  }
}

// Cuts the rectangle into pieces that fit a ColumnSums. Pieces, and the vectors within them, go
// from east to west: the last vector of a row may spill into the start of the next row, which must
// therefore be written later.
inline void advance_wide_cells(const WideRule& rule, const WideRule::Phase& phase,
                               const CellPass& pass) {
  constexpr std::ptrdiff_t kWidth = ColumnSums::kWidth;
  for (std::ptrdiff_t y = 0; y < pass.height; y += ColumnSums::kHeight) {
    for (std::ptrdiff_t x = (pass.width - 1) / kWidth * kWidth; x >= 0; x -= kWidth) {
      const std::ptrdiff_t at = y * pass.stride + x;
      advance_wide_piece(
          rule, phase,
          {pass.from + at, pass.to + at, pass.stride, std::min(kWidth, pass.width - x),
           std::min(ColumnSums::kHeight, pass.height - y)});
    }
  }
}

}  // namespace hashlife::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
