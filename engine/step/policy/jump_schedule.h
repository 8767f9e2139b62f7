#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <optional>

#include "engine/core/bigint.h"

namespace hashlife {

// The lengths of the driver's jumps: powers of two that never fall, so each jump meets the lower
// levels in the same phase as the last and finds its results in the memo. They come in pairs, whose
// leans cancel.
class JumpSchedule {
 public:
  // What is left goes in one piece if it is no longer than a pair.
  [[nodiscard]] BigInt next(const BigInt& left) const {
    const BigInt length = BigInt::power_of_two(length_log2_);
    return jumps_left_ >= 2 && left <= length * 2 ? left : std::min(left, length);
  }

  // `gap` is the work that is wanted between whole generations, in squares. A jump that takes far
  // more than that, and than the last, has met a change in the pattern and is better given up.
  [[nodiscard]] std::optional<std::uint64_t> most_squares(std::uint64_t gap) const {
    if (length_log2_ <= kFirstLengthLog2) return std::nullopt;
    return 4 * std::max(cheap_squares(gap), last_squares_);
  }

  void note_overrun(std::uint64_t squares) {
    squares_ += squares;
    last_squares_ = squares / 2;
    length_log2_ = std::max(length_log2_ - stride() - 1, kFirstLengthLog2);
    jumps_left_ = 2;
  }

  void note_jump(const BigInt& length, std::uint64_t squares, std::uint64_t gap) {
    const bool cheap = squares < cheap_squares(gap);
    squares_ += squares;
    last_squares_ = squares;
    // A last, short piece counts for nothing, and a pair in one piece for two.
    jumps_left_ -= std::max(length.bit_width() - length_log2_, 0);
    if (jumps_left_ > 0) return;
    jumps_left_ = 2;
    if (cheap) length_log2_ += squares < kTrivialPerLevel * stride() ? stride() : 1;
  }

  // For jumps that cost much however short they are.
  void lengthen(std::uint64_t gap) {
    constexpr int kMostDoublings = 6;
    length_log2_ += std::min<int>(std::bit_width(gap / (last_squares_ + 1) / 2), kMostDoublings);
    jumps_left_ = 2;
  }

  // A shorter jump holds fewer generations at once.
  void shorten(const BigInt& length) {
    length_log2_ = std::max(length.bit_width() - 5, 3);
    jumps_left_ = 2;
  }

 private:
  static constexpr int kFirstLengthLog2 = 8;
  static constexpr std::uint64_t kTrivialPerLevel = 1024;

  // A small part of all before it is cheap too, or a long run would miss the gains of a higher
  // level.
  [[nodiscard]] std::uint64_t cheap_squares(std::uint64_t gap) const {
    constexpr std::uint64_t kCheapPart = 64;
    return std::max(gap, squares_ / kCheapPart);
  }

  // Trivial jumps more than double, or 10^1000 would take thousands of them.
  [[nodiscard]] int stride() const { return 2 + length_log2_ / 16; }

  // A jump makes a pass over the levels above its own, which is dear next to a shorter one. Four of
  // the first make the total a power of two.
  int length_log2_ = kFirstLengthLog2;
  int jumps_left_ = 4;
  std::uint64_t squares_ = 0;
  std::uint64_t last_squares_ = 0;
};

}  // namespace hashlife
