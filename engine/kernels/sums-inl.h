// One generation of Larger than Life at any range and with any weights, counted from running sums.
// Highway includes this once for each target.
#if defined(HASHLIFE_SUMS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HASHLIFE_SUMS_INL_H
#undef HASHLIFE_SUMS_INL_H
#else
#define HASHLIFE_SUMS_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "engine/kernels/vector_target.h"

HWY_BEFORE_NAMESPACE();
namespace hashlife::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// The last rows of the sums that WideRule describes, for a strip of the plane. They wrap around
// modulo 2^32, which the counts survive.
class RunningSums {
 public:
  using Sum = std::uint32_t;
  // Rows have this much room after their end, so that loops may run over it.
  static constexpr std::ptrdiff_t kSlack = 64;

  RunningSums(const WideRule& rule, const CellWindow& from, const CellWindow& strip)
      : rule_(rule),
        from_(from),
        left_(strip.x - rule.range - SumsLayout::kPad),
        width_(strip.width + 2 * (rule.range + SumsLayout::kPad)),
        stride_(width_ + kSlack),
        rows_(SumsLayout::rows(rule.range)),
        first_row_(std::max(from.y, strip.y - rule.range)),
        next_row_(first_row_),
        ring_(new Sum[rows_ * stride_]),
        zeros_(stride_),
        stages_(kKept * stride_ * rule.sums.size() + 2) {}

  // Rows must be asked for less than two ranges above the last one added.
  [[nodiscard]] const Sum* at(std::ptrdiff_t x, std::ptrdiff_t y) const {
    return (y < first_row_ ? zeros_.data() : &ring_[(y - first_row_) % rows_ * stride_]) +
           (x - left_);
  }

  void add_rows_to(std::ptrdiff_t last) {
    for (; next_row_ <= last; ++next_row_) {
      const std::ptrdiff_t number = next_row_ - first_row_;
      Sum* line = &ring_[number % rows_ * stride_];
      auto [begin, end] = load(line);
      for (std::size_t stage = 0; stage < rule_.sums.size(); ++stage) {
        const auto [dx, dy] = rule_.sums[stage];
        const auto kept = [&](std::ptrdiff_t row) {
          return &stages_[(stage * kKept + (row + kKept) % kKept) * stride_ + 1];
        };
        if (dy == 0) {
          Sum total = 0;
          for (std::ptrdiff_t x = begin; x < end; ++x) line[x] = total += line[x];
          std::fill(line + end, line + width_, total);
          end = width_;
        } else {
          add_row(line, kept(number - dy) - dx, kept(number), width_);
        }
      }
    }
  }

 private:
  // Each sum looks back at most two rows.
  static constexpr std::ptrdiff_t kKept = 3;

  static void add_row(Sum* HWY_RESTRICT line, const Sum* HWY_RESTRICT above, Sum* HWY_RESTRICT copy,
                      std::ptrdiff_t width) {
    for (std::ptrdiff_t x = 0; x < width; ++x) copy[x] = line[x] += above[x];
  }

  // Returns the part of the line that may not be 0.
  std::pair<std::ptrdiff_t, std::ptrdiff_t> load(Sum* HWY_RESTRICT line) const {
    std::fill_n(line, stride_, 0);
    const std::ptrdiff_t begin = std::max(from_.x - left_, SumsLayout::kPad);
    const std::ptrdiff_t end = std::min(from_.x + from_.width - left_, width_ - SumsLayout::kPad);
    if (next_row_ >= from_.y + from_.height || begin >= end) return {0, 0};
    const std::uint8_t* HWY_RESTRICT cells =
        from_.cells + (next_row_ - from_.y) * from_.stride + (left_ + begin - from_.x);
    if (only_live_count_) {
      for (std::ptrdiff_t x = 0; x < end - begin; ++x) line[begin + x] = cells[x] == 1 ? 1 : 0;
    } else {
      for (std::ptrdiff_t x = 0; x < end - begin; ++x)
        line[begin + x] = static_cast<Sum>(int{rule_.values[cells[x]]});
    }
    return {begin, end};
  }

  const WideRule& rule_;
  CellWindow from_;
  bool only_live_count_ = rule_.values == WideRule().values;
  std::ptrdiff_t left_;
  std::ptrdiff_t width_;
  std::ptrdiff_t stride_;
  std::ptrdiff_t rows_;
  std::ptrdiff_t first_row_;
  std::ptrdiff_t next_row_;
  std::unique_ptr<Sum[]> ring_;  // NOLINT(*-avoid-c-arrays): a vector would clear it.
  std::vector<Sum> zeros_;
  std::vector<Sum> stages_;
};

// `rows` has the place in the sums of each tap, for the first cell.
inline void add_taps(const WideRule& rule, const RunningSums::Sum* const* rows,
                     std::ptrdiff_t width, RunningSums::Sum* counts) {
  const hn::CappedTag<RunningSums::Sum, 16> d;
  const auto lanes = static_cast<std::ptrdiff_t>(hn::Lanes(d));
  for (std::ptrdiff_t x = 0; x < width; x += 4 * lanes) {
    std::array totals = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
    for (std::size_t tap = 0; tap < rule.taps.size(); ++tap) {
      const auto weight = hn::Set(d, static_cast<RunningSums::Sum>(rule.taps[tap].weight));
#pragma GCC unroll 4
      for (std::ptrdiff_t i = 0; i < 4; ++i)
        totals[i] = totals[i] + weight * hn::LoadU(d, rows[tap] + x + i * lanes);
    }
#pragma GCC unroll 4
    for (std::ptrdiff_t i = 0; i < 4; ++i) hn::StoreU(totals[i], d, counts + x + i * lanes);
  }
}

inline void apply_counts(const WideRule& rule, const WideRule::Phase& phase,
                         const RunningSums::Sum* HWY_RESTRICT counts,
                         const std::uint8_t* HWY_RESTRICT states, std::ptrdiff_t width,
                         std::uint8_t* HWY_RESTRICT next) {
  const auto last = static_cast<std::uint8_t>(rule.states - 1);
  for (std::ptrdiff_t x = 0; x < width; ++x)
    next[x] = states[x] == 0 || states[x] == last ? 0 : states[x] + 1;
  for (const std::uint8_t state : {0, 1}) {
    for (const WideRule::Counts& wanted : state == 0 ? phase.birth : phase.survival) {
      const auto least = static_cast<RunningSums::Sum>(wanted.least);
      const auto span = static_cast<RunningSums::Sum>(wanted.most - wanted.least);
      for (std::ptrdiff_t x = 0; x < width; ++x) {
        const bool listed = counts[x] - least <= span;
        const bool in_state = states[x] == state;
        const std::uint8_t otherwise = next[x];
        next[x] = listed && in_state ? 1 : otherwise;
      }
    }
  }
}

inline void advance_window(const WideRule& rule, const WideRule::Phase& phase,
                           const CellWindow& from, const CellWindow& to) {
  std::vector<const RunningSums::Sum*> rows(rule.taps.size());
  for (std::ptrdiff_t x = 0; x < to.width; x += SumsLayout::kStrip) {
    const CellWindow strip = {
        to.cells + x, to.stride, to.x + x, to.y, std::min(SumsLayout::kStrip, to.width - x),
        to.height};
    RunningSums sums(rule, from, strip);
    std::vector<RunningSums::Sum> counts(strip.width + RunningSums::kSlack);
    std::vector<std::uint8_t> states(strip.width);
    const std::ptrdiff_t west = std::max(from.x, strip.x);
    const std::ptrdiff_t shared = std::min(from.x + from.width, strip.x + strip.width) - west;
    for (std::ptrdiff_t y = strip.y; y < strip.y + strip.height; ++y) {
      sums.add_rows_to(y + rule.range);
      std::ranges::transform(rule.taps, rows.begin(), [&](const WideRule::Tap& tap) {
        return sums.at(strip.x + tap.dx, y + tap.dy);
      });
      add_taps(rule, rows.data(), strip.width, counts.data());
      std::ranges::fill(states, 0);
      if (shared > 0 && y >= from.y && y < from.y + from.height)
        std::copy_n(from.cells + (y - from.y) * from.stride + (west - from.x), shared,
                    &states[west - strip.x]);
      apply_counts(rule, phase, counts.data(), states.data(), strip.width,
                   strip.cells + (y - strip.y) * strip.stride);
    }
  }
}

}  // namespace hashlife::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
