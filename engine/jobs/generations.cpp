#include "engine/jobs/generations.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>

#include <algorithm>
#include <utility>

#include "engine/core/error.h"
#include "engine/core/limits.h"

namespace hashlife {
namespace {

using Range = Generations::Range;

constexpr const char* kAcceptedForms =
    "the forms are 1000, 1_000, 1e9, 2.5e9, 10^100, 2^64+5, 2^20-1, 30*1000, +256, 0,100,1e6, "
    "0..1000, 0..1e6:1000 "
    "and 1..1e12:x10 or :x1.1";

// 2^(4n) exceeds 10^n, so more bits than this are certainly too many digits.
constexpr int kTooManyBits = 4 * limits::kDigits;

// item   = ["+"] sum [".." sum [":" (["x"] sum | "x" digits "." digits)]]
// sum    = product {("+" | "-") product}
// product = term {"*" term}
// term   = digits {"^" digits} | digits ["." digits] "e" digits
// digits = decimal digits, with single underscores between them
class ItemParser {
 public:
  explicit ItemParser(absl::string_view item) : item_(item), rest_(item) {}

  Range parse() {
    Range range;
    range.relative = take("+");
    range.first = range.last = sum();
    if (take("..")) {
      range.last = sum();
      if (take(":")) {
        range.strided = true;
        range.geometric = take("x");
        if (!range.geometric || !take_decimals(range)) range.step = sum();
      }
    }
    if (!rest_.empty()) refuse_form();
    if (range.last < range.first) refuse("the range ends before it starts");
    if (range.geometric && (range.first == 0 || range.step <= range.divisor)) {
      refuse("a geometric range needs a start of at least 1 and a factor above 1");
    }
    if (range.step == 0) refuse("the stride must be at least 1");
    return range;
  }

 private:
  bool take(absl::string_view token) { return absl::ConsumePrefix(&rest_, token); }

  [[nodiscard]] bool digit_at(std::size_t index) const {
    return index < rest_.size() && absl::ascii_isdigit(rest_[index]);
  }

  std::string digits() {
    std::string text;
    do {
      if (!digit_at(0)) refuse_form();
      for (; digit_at(0); rest_.remove_prefix(1)) text += rest_.front();
    } while (take("_"));
    return text;
  }

  // A factor such as 1.1, if that is all that is left.
  bool take_decimals(Range& range) {
    if (!absl::StrContains(rest_, '.') || rest_.find_first_not_of("0123456789.") != rest_.npos)
      return false;
    const std::string whole = digits();
    const std::string fraction = take(".") ? digits() : "";
    range.step = value_of(whole + fraction);
    range.divisor = power(10, ssize(fraction));
    return true;
  }

  BigInt sum() {
    BigInt total = product();
    for (bool plus = false; (plus = take("+")) || take("-");)
      total += plus ? product() : -product();
    if (total < 0) refuse("it is below 0");
    return within_limit(total);
  }

  BigInt product() {
    BigInt total = term();
    while (take("*")) total = within_limit(total * term());
    return total;
  }

  BigInt term() {
    const std::string whole = digits();
    const bool has_fraction = digit_at(1) && take(".");
    const std::string fraction = has_fraction ? digits() : "";
    if (take("e")) return scaled(value_of(whole + fraction), value_of(digits()) - ssize(fraction));
    if (has_fraction) refuse_form();

    // A tower of powers is worked out from its top.
    std::vector<BigInt> tower = {value_of(whole)};
    while (take("^")) tower.push_back(value_of(digits()));
    BigInt value = 1;
    for (; !tower.empty(); tower.pop_back()) value = power(tower.back(), value);
    return value;
  }

  [[nodiscard]] BigInt scaled(const BigInt& mantissa, const BigInt& exponent) const {
    if (exponent >= 0) return mantissa * power(10, exponent);
    const BigInt divisor = power(10, -exponent);
    BigInt quotient = mantissa / divisor;
    if (quotient * divisor != mantissa) refuse("it is not a whole number");
    return quotient;
  }

  [[nodiscard]] BigInt power(const BigInt& base, const BigInt& exponent) const {
    if (base <= 1) return exponent == 0 ? 1 : base;
    if (exponent * (base.bit_width() - 1) > kTooManyBits) refuse_size();
    return BigInt::power(base, static_cast<unsigned>(exponent.low_bits(32)));
  }

  [[nodiscard]] BigInt value_of(const std::string& text) const {
    const std::optional<BigInt> value = BigInt::parse(text);
    if (!value) refuse_size();
    return *value;
  }

  [[nodiscard]] BigInt within_limit(const BigInt& value) const {
    if (value.str().size() > limits::kDigits) refuse_size();
    return value;
  }

  [[noreturn]] void refuse(const std::string& cause) const {
    throw Error(Failure::kUsage,
                absl::StrCat("bad generation '", item_, "': ", cause, "; ", kAcceptedForms));
  }
  [[noreturn]] void refuse_form() const { refuse("it is not a count or a range"); }
  [[noreturn]] void refuse_size() const {
    refuse(absl::StrCat("the limit is ", limits::kDigits, " digits"));
  }

  absl::string_view item_;
  absl::string_view rest_;
};

// Recognises the "000" of "1,000". Nobody writes a generation as 000 or 024, so the comma before
// such an item was meant to separate thousands.
bool is_group_of_thousands(absl::string_view item) {
  return absl::StartsWith(item, "0") &&
         item.substr(0, item.find_first_not_of("0123456789")).size() == 3;
}

}  // namespace

Generations::Generations(const std::vector<std::string>& lists) {
  for (const std::string& list : lists) {
    const std::vector<absl::string_view> items = absl::StrSplit(list, ',');
    if (std::any_of(items.begin() + 1, items.end(), is_group_of_thousands)) {
      throw Error(Failure::kUsage,
                  absl::StrCat("bad generation '", list,
                               "': commas separate generations, so write 1_000_000 for a million; ",
                               kAcceptedForms));
    }
    for (const absl::string_view item : items) ranges_.push_back(ItemParser(item).parse());
  }
  if (ranges_.empty()) ranges_.push_back({.first = 0, .last = 0, .relative = true});
}

BigInt Generations::span() const {
  return std::ranges::max(ranges_, {}, &Range::last).last -
         std::ranges::min(ranges_, {}, &Range::first).first;
}

Generations Generations::up_to(const BigInt& last, const BigInt& own) const {
  Generations shorter = *this;
  for (Range& range : shorter.ranges_)
    range.last = std::min(range.last, range.relative ? last - own : last);
  std::erase_if(shorter.ranges_, [](const Range& range) { return range.last < range.first; });
  return shorter;
}

Generations::Cursor::Cursor(const Generations& generations, BigInt own) : own_(std::move(own)) {
  for (const Range& range : generations.ranges_) {
    unfinished_.emplace(origin(range) + range.first, range);
  }
}

std::optional<BigInt> Generations::Cursor::next() {
  if (unfinished_.empty()) return std::nullopt;
  BigInt generation = unfinished_.begin()->first;
  if (generation < own_) {
    throw Error(Failure::kFile,
                "generation " + generation.str() + " is before the file's own, " + own_.str());
  }
  skip_to(generation + 1);
  return generation;
}

void Generations::Cursor::skip_to(const BigInt& generation) {
  while (!unfinished_.empty() && unfinished_.begin()->first < generation) {
    auto entry = unfinished_.extract(unfinished_.begin());
    Range& range = entry.mapped();
    const BigInt wanted = generation - origin(range);
    if (range.last < wanted) continue;
    if (range.geometric) {
      while (range.first < wanted)
        range.first = std::max(range.first * range.step / range.divisor, range.first + 1);
    } else {
      range.first += (wanted - range.first + range.step - 1) / range.step * range.step;
    }
    range.first = std::min(range.first, range.last);
    entry.key() = origin(range) + range.first;
    unfinished_.insert(std::move(entry));
  }
}

std::optional<BigInt> Generations::Cursor::last() const {
  std::optional<BigInt> last;
  for (const auto& [next, range] : unfinished_)
    last = std::max(last, std::optional(origin(range) + range.last));
  return last;
}

std::optional<BigInt> parse_number(const std::string& text) {
  const bool negative = text.starts_with('-');
  try {
    const Generations number({text.substr(negative ? 1 : 0)});
    if (number.span() != 0 || (negative && text.find_first_of("+-", 1) != std::string::npos))
      return std::nullopt;
    return *number.from(0).next() * (negative ? -1 : 1);
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace hashlife
