#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace hashlife {

// An integer of any size. Values that fit 64 bits are computed inline and the rest by
// Boost.Multiprecision, which stays behind this class: its own parsing, right shifts and narrowing
// give wrong answers in version 1.74.
class BigInt {
 public:
  BigInt() = default;
  BigInt(std::int64_t value) : small_(value) {}  // NOLINT(google-explicit-constructor)
  BigInt(const BigInt& other)
      : small_(other.small_), large_(other.large_ ? other.clone() : nullptr) {}
  BigInt(BigInt&&) noexcept = default;
  BigInt& operator=(const BigInt& other) { return *this = BigInt(other); }
  BigInt& operator=(BigInt&&) noexcept = default;
  ~BigInt() = default;

  // Reads an optional sign followed by decimal digits. Returns nullopt for any other text, and for
  // more than limits::kDigits digits.
  static std::optional<BigInt> parse(std::string_view text);
  static BigInt power_of_two(int exponent) { return BigInt(1) << exponent; }
  static BigInt power(const BigInt& base, unsigned exponent);

  [[nodiscard]] std::string str() const;
  [[nodiscard]] std::optional<std::int64_t> to_int64() const {
    return large_ ? std::nullopt : std::optional(small_);
  }
  // The value as a double, for estimates. It must not be negative, as any value that does not fit
  // 64 bits gives 2^63.
  [[nodiscard]] double approximately() const {
    return large_ ? 0x1p63 : static_cast<double>(small_);
  }

  // These two see the number in two's complement, so low_bits(n) is the value modulo 2^n even below
  // zero. n must be at most 62.
  [[nodiscard]] std::uint64_t low_bits(int count) const {
    return (large_ ? low_word() : static_cast<std::uint64_t>(small_)) & ((1ULL << count) - 1);
  }
  [[nodiscard]] bool bit(int index) const {
    return large_ ? large_bit(index) : ((small_ >> (index < 63 ? index : 63)) & 1) != 0;
  }
  // The number of bits needed to write the absolute value, which is 0 for zero.
  [[nodiscard]] int bit_width() const;
  // An estimate of the memory that the number holds outside this object, for charging to a Budget.
  [[nodiscard]] std::size_t heap_bytes() const;

  friend BigInt operator+(const BigInt& a, const BigInt& b) {
    std::int64_t sum = 0;
    if (both_small(a, b) && !__builtin_add_overflow(a.small_, b.small_, &sum)) return sum;
    return add(a, b);
  }
  friend BigInt operator-(const BigInt& a, const BigInt& b) {
    std::int64_t difference = 0;
    if (both_small(a, b) && !__builtin_sub_overflow(a.small_, b.small_, &difference)) {
      return difference;
    }
    return subtract(a, b);
  }
  friend BigInt operator*(const BigInt& a, const BigInt& b) {
    std::int64_t product = 0;
    if (both_small(a, b) && !__builtin_mul_overflow(a.small_, b.small_, &product)) return product;
    return multiply(a, b);
  }
  // Rounds towards zero.
  friend BigInt operator/(const BigInt& a, const BigInt& b);
  BigInt operator-() const { return 0 - *this; }
  BigInt operator<<(int count) const {
    return count < 63 ? *this * (std::int64_t{1} << count) : shift_left(count);
  }
  // Rounds down, also below zero.
  BigInt operator>>(int count) const {
    return large_ ? shift_right(count) : BigInt(small_ >> (count < 63 ? count : 63));
  }
  BigInt& operator+=(const BigInt& other) { return *this = *this + other; }
  BigInt& operator-=(const BigInt& other) { return *this = *this - other; }

  friend std::strong_ordering operator<=>(const BigInt& a, const BigInt& b) {
    return both_small(a, b) ? a.small_ <=> b.small_ : compare(a, b) <=> 0;
  }
  friend bool operator==(const BigInt& a, const BigInt& b) { return std::is_eq(a <=> b); }

  template <typename State>
  friend State AbslHashValue(State state, const BigInt& value) {  // NOLINT(*-identifier-naming)
    return State::combine(std::move(state), value.large_ ? value.large_hash() : value.low_bits(62));
  }
  friend std::ostream& operator<<(std::ostream& out, const BigInt& value);

 private:
  struct Large;
  struct DeleteLarge {
    void operator()(const Large* large) const;
  };
  using LargePointer = std::unique_ptr<const Large, DeleteLarge>;

  static bool both_small(const BigInt& a, const BigInt& b) { return !a.large_ && !b.large_; }
  static BigInt add(const BigInt& a, const BigInt& b);
  static BigInt subtract(const BigInt& a, const BigInt& b);
  static BigInt multiply(const BigInt& a, const BigInt& b);
  static int compare(const BigInt& a, const BigInt& b);
  [[nodiscard]] LargePointer clone() const;
  [[nodiscard]] BigInt shift_left(int count) const;
  [[nodiscard]] BigInt shift_right(int count) const;
  [[nodiscard]] std::uint64_t low_word() const;
  [[nodiscard]] bool large_bit(int index) const;
  [[nodiscard]] std::uint64_t large_hash() const;

  std::int64_t small_ = 0;
  LargePointer large_;  // Set exactly when the value does not fit small_.
};

inline BigInt abs(const BigInt& value) { return value < 0 ? -value : value; }

// Divides and rounds down, also below zero. The divisor must be positive.
inline BigInt floor_divide(const BigInt& value, const BigInt& divisor) {
  return (value < 0 ? value - divisor + 1 : value) / divisor;
}

// The greatest common divisor and the least common multiple. Neither argument may be negative.
inline BigInt gcd(BigInt a, BigInt b) {
  while (b != 0) a = std::exchange(b, a - a / b * b);
  return a;
}
inline BigInt lcm(const BigInt& a, const BigInt& b) { return a / gcd(a, b) * b; }

}  // namespace hashlife
