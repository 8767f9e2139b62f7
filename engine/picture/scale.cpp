#include "engine/picture/scale.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace hashlife {
namespace {

// Longer numbers are written with a power of ten.
constexpr std::size_t kMostPlainDigits = 7;

double log10_of(const BigInt& value) {
  const int dropped = std::max(value.bit_width() - 60, 0);
  return std::log10((value >> dropped).approximately()) + dropped * std::log10(2.0);
}

std::string power_of_ten(std::int64_t exponent) {
  constexpr std::array kRaised = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string text = "10";
  for (const char digit : std::to_string(exponent))
    text += digit == '-' ? "⁻" : kRaised[digit - '0'];
  return text;
}

std::string scientific(const std::string& digits, std::size_t figures, int decimals = 0) {
  std::string mantissa = digits.substr(0, std::min(figures, digits.find_last_not_of('0') + 1));
  if (mantissa.size() > 1) mantissa.insert(1, 1, '.');
  return absl::StrCat(mantissa == "1" ? "" : mantissa + "×",
                      power_of_ten(std::ssize(digits) - 1 - decimals));
}

// Formats a number as 12,500 or, if it is long, as 2.5×10¹² with at most that many figures.
std::string readable(const BigInt& value, std::size_t figures = 4) {
  std::string digits = value.str();
  if (digits.size() > kMostPlainDigits) return scientific(digits, figures);
  for (std::size_t at = digits.size(); at > 3;) digits.insert(at -= 3, 1, ',');
  return digits;
}

// The same for a number that has been multiplied by 10^decimals.
std::string readable_fraction(const BigInt& value, int decimals) {
  if (value == 0) return "0";
  std::string digits = value.str();
  const auto whole = std::ssize(digits) - decimals;
  if (whole < -2 || whole > 6) return scientific(digits, 4, decimals);
  if (whole < 1) digits = std::string(1 - whole, '0') + digits;
  digits = absl::StrCat(digits.substr(0, digits.size() - decimals), ".",
                        digits.substr(digits.size() - decimals));
  digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.back() == '.') digits.pop_back();
  return digits;
}

}  // namespace

BigInt round_step(const BigInt& at_least) {
  const BigInt power = BigInt::power(10, at_least.str().size() - 1);
  for (const int factor : {1, 2, 5}) {
    if (power * factor >= at_least) return power * factor;
  }
  return power * 10;
}

Scale::Scale(const BigInt& least, const BigInt& least_positive, const BigInt& most,
             bool logarithmic, int most_ticks, int decimals)
    : logarithmic_(logarithmic && most > 0), decimals_(decimals) {
  logarithmic_ ? make_logarithmic(least_positive, most, least == 0, most_ticks)
               : make_linear(least, most, most_ticks);
}

void Scale::make_linear(const BigInt& least, const BigInt& most, int most_ticks) {
  const BigInt step =
      round_step(std::max((most - least + most_ticks - 2) / (most_ticks - 1), BigInt(1)));
  first_ = least / step * step;
  span_ = std::max((most - first_ + step - 1) / step, BigInt(1)) * step;
  const bool long_labels = (first_ + span_).str().size() > kMostPlainDigits;
  const bool offset = long_labels && first_ / step > 1000;
  constexpr std::size_t kMostFigures = 12;
  constexpr std::size_t kLongestOrigin = 32;
  if (offset && first_.str().find_last_not_of('0') + 1 <= kMostFigures) {
    origin_ = readable(first_, kMostFigures);
  } else if (offset) {
    origin_ = first_.str().size() <= kLongestOrigin ? first_.str()
                                                    : absl::StrCat("about ", readable(first_));
  }
  for (BigInt past; past <= span_; past += step) {
    if (decimals_ > 0) {
      ticks_.push_back({place(first_ + past), readable_fraction(first_ + past, decimals_)});
      continue;
    }
    const BigInt value = offset ? past : first_ + past;
    // The largest label decides the notation, so that all labels on an axis look alike.
    const bool as_power =
        value != 0 && (offset ? span_ : first_ + span_).str().size() > kMostPlainDigits;
    ticks_.push_back(
        {place(first_ + past),
         absl::StrCat(offset ? "+" : "", as_power ? scientific(value.str(), 4) : readable(value))});
  }
}

void Scale::make_logarithmic(const BigInt& least, const BigInt& most, bool with_zero,
                             int most_ticks) {
  const auto lowest = std::ssize(least.str()) - 1;
  const auto highest = std::max(std::ssize((most - 1).str()), lowest + 1);
  const std::int64_t step =
      *round_step((highest - lowest + most_ticks - 1) / most_ticks).to_int64();
  // The ticks are at round powers of the value itself, whatever its decimals.
  const std::int64_t shift = (step - decimals_ % step) % step;
  const std::int64_t first = (lowest + shift) / step * step - shift;
  const std::int64_t last = (highest + shift + step - 1) / step * step - shift;
  first_exponent_ = static_cast<double>(first) - (with_zero ? 0.6 * static_cast<double>(step) : 0);
  exponents_ = static_cast<double>(last) - first_exponent_;
  if (with_zero) ticks_.push_back({0, "0"});
  for (std::int64_t exponent = first; exponent <= last; exponent += step) {
    const std::int64_t power = exponent - decimals_;
    ticks_.push_back({(static_cast<double>(exponent) - first_exponent_) / exponents_,
                      power == 0 ? "1" : (power == 1 ? "10" : power_of_ten(power))});
  }
}

double Scale::place(const BigInt& value) const {
  constexpr int kBits = 24;
  if (!logarithmic_)
    return std::ldexp((((value - first_) << kBits) / span_).approximately(), -kBits);
  return value == 0 ? 0 : (log10_of(value) - first_exponent_) / exponents_;
}

}  // namespace hashlife
