#pragma once

#include <string>
#include <vector>

#include "engine/core/bigint.h"

namespace hashlife {

// The smallest number from `at_least` on that is 1, 2 or 5 times a power of ten.
BigInt round_step(const BigInt& at_least);

// An axis of a chart, for whole numbers from 0 up to any size.
class Scale {
 public:
  struct Tick {
    double place;
    std::string label;
  };

  // Makes an axis for values from `least` to `most`, extended to a tick at each end. A logarithmic
  // axis starts from `least_positive` instead, and puts 0, if it occurs, a little before that. With
  // `decimals`, the values have been multiplied by that power of ten.
  Scale(const BigInt& least, const BigInt& least_positive, const BigInt& most, bool logarithmic,
        int most_ticks, int decimals = 0);

  // Where the value lies along the axis, from 0 to 1.
  [[nodiscard]] double place(const BigInt& value) const;
  [[nodiscard]] const std::vector<Tick>& ticks() const { return ticks_; }
  // If the labels would differ only in their last digits, they show offsets from this number.
  // Otherwise it is empty.
  [[nodiscard]] const std::string& origin() const { return origin_; }

 private:
  void make_linear(const BigInt& least, const BigInt& most, int most_ticks);
  void make_logarithmic(const BigInt& least, const BigInt& most, bool with_zero, int most_ticks);

  bool logarithmic_;
  int decimals_;
  BigInt first_;
  BigInt span_;
  double first_exponent_ = 0;
  double exponents_ = 0;
  std::vector<Tick> ticks_;
  std::string origin_;
};

}  // namespace hashlife
