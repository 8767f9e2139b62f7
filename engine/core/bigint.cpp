#include "engine/core/bigint.h"

#include <boost/multiprecision/cpp_int.hpp>

#include <bit>
#include <limits>
#include <ostream>

#include "engine/core/limits.h"

namespace hashlife {
namespace {

namespace mp = boost::multiprecision;
using Boosted = mp::number<mp::cpp_int_backend<>, mp::et_off>;

}  // namespace

struct BigInt::Large {
  Boosted value;

  static Boosted widen(const BigInt& number) {
    return number.large_ ? number.large_->value : Boosted(number.small_);
  }

  // Stores the value inline if it fits, so that each number has only one representation.
  static BigInt narrow(Boosted value) {
    using Limits = std::numeric_limits<std::int64_t>;
    if (value >= Limits::min() && value <= Limits::max()) return value.convert_to<std::int64_t>();
    BigInt number;
    number.large_ = LargePointer(new Large{std::move(value)});
    return number;
  }
};

void BigInt::DeleteLarge::operator()(const Large* large) const { delete large; }

BigInt::LargePointer BigInt::clone() const { return LargePointer(new Large(*large_)); }

std::optional<BigInt> BigInt::parse(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (text.empty() || text.size() > limits::kDigits) return std::nullopt;
  BigInt value;
  for (const char digit : text) {
    if (digit < '0' || digit > '9') return std::nullopt;
    value = value * 10 + (digit - '0');
  }
  return negative ? -value : value;
}

BigInt BigInt::power(const BigInt& base, unsigned exponent) {
  return Large::narrow(mp::pow(Large::widen(base), exponent));
}

std::string BigInt::str() const { return large_ ? large_->value.str() : std::to_string(small_); }

int BigInt::bit_width() const {
  if (large_) return static_cast<int>(mp::msb(mp::abs(large_->value))) + 1;
  const auto bits = static_cast<std::uint64_t>(small_);
  return static_cast<int>(std::bit_width(small_ < 0 ? 0 - bits : bits));
}

std::size_t BigInt::heap_bytes() const {
  constexpr std::size_t kAllocatorHeaders = 48;
  if (!large_) return 0;
  return sizeof(Large) + kAllocatorHeaders +
         large_->value.backend().capacity() * sizeof(mp::limb_type);
}

BigInt BigInt::add(const BigInt& a, const BigInt& b) {
  return Large::narrow(Large::widen(a) + Large::widen(b));
}

BigInt BigInt::subtract(const BigInt& a, const BigInt& b) {
  return Large::narrow(Large::widen(a) - Large::widen(b));
}

BigInt BigInt::multiply(const BigInt& a, const BigInt& b) {
  return Large::narrow(Large::widen(a) * Large::widen(b));
}

BigInt operator/(const BigInt& a, const BigInt& b) {
  if (BigInt::both_small(a, b) && b.small_ > 0) return a.small_ / b.small_;
  return BigInt::Large::narrow(BigInt::Large::widen(a) / BigInt::Large::widen(b));
}

// At least one of the two must be large. Against a small number, its sign alone decides.
int BigInt::compare(const BigInt& a, const BigInt& b) {
  if (!b.large_) return a.large_->value.sign();
  if (!a.large_) return -b.large_->value.sign();
  return a.large_->value.compare(b.large_->value);
}

BigInt BigInt::shift_left(int count) const {
  return Large::narrow(Large::widen(*this) * (Boosted(1) << count));
}

// Boost's right shift is not reliable below zero, so a negative x is shifted as -1 - x, which is
// not negative and has the bits of x inverted.
BigInt BigInt::shift_right(int count) const {
  const Boosted& value = large_->value;
  return Large::narrow(value < 0 ? -1 - ((-1 - value) >> count) : value >> count);
}

bool BigInt::large_bit(int index) const {
  const Boosted& value = large_->value;
  const auto position = static_cast<unsigned>(index);
  return value < 0 ? !mp::bit_test(-1 - value, position) : mp::bit_test(value, position);
}

std::uint64_t BigInt::low_word() const {
  const Boosted word = mp::abs(large_->value) & std::numeric_limits<std::uint64_t>::max();
  const auto magnitude = word.convert_to<std::uint64_t>();
  return large_->value < 0 ? 0 - magnitude : magnitude;
}

std::uint64_t BigInt::large_hash() const { return std::hash<Boosted>()(large_->value); }

std::ostream& operator<<(std::ostream& out, const BigInt& value) { return out << value.str(); }

}  // namespace hashlife
