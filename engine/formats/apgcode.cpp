#include "engine/formats/apgcode.h"

#include <absl/strings/str_cat.h>

#include <ranges>

#include "engine/formats/text.h"
#include "engine/tree/scatter_builder.h"

namespace hashlife {
namespace {

constexpr std::string_view kBase36 = "0123456789abcdefghijklmnopqrstuvwxyz";
constexpr int kStripRows = 5;

// Takes one base-36 digit, or returns nothing at the end of the code.
std::optional<int> take_base36(Input& input) {
  const std::size_t value = input.at_end() ? kBase36.npos : kBase36.find(input.bytes().front());
  if (value == kBase36.npos) return std::nullopt;
  input.skip(1);
  return static_cast<int>(value);
}

// Encodes a run of empty columns: 0, w and x stand for 1, 2 and 3, and y with a digit for 4 to 39.
std::string empty_columns(std::size_t count) {
  constexpr std::size_t kLongest = 39;
  std::string text;
  for (; count > kLongest; count -= kLongest) text += "yz";
  if (count >= 4) text += 'y';
  if (count != 0) text += count >= 4 ? kBase36[count - 4] : " 0wx"[count];
  return text;
}

}  // namespace

bool starts_like_apgcode(std::string_view text) {
  if (!text.starts_with("xs") && !text.starts_with("xp") && !text.starts_with("xq")) return false;
  const std::size_t end = text.find_first_not_of(kDecimalDigits, 2);
  return end > 2 && end != text.npos && text[end] == '_';
}

// The cells come in strips of five rows. Each digit below w is one column of a strip, with its top
// cell in bit 0. The letters w, x and y skip empty columns, and z starts the next strip.
Tree read_apgcode(Reading& reading) {
  constexpr int kW = 32;
  constexpr int kY = 34;
  constexpr int kZ = 35;
  Input& input = reading.input;
  const std::string prefix(input.line().substr(0, input.line().find('_')));
  input.skip(prefix.size() + 1);
  ScatterBuilder builder(reading.store);
  std::int64_t x = 0;
  std::int64_t top = 0;
  std::int64_t population = 0;
  while (const auto digit = take_base36(input)) {
    if (*digit == kZ) {
      x = 0;
      top += kStripRows;
    } else if (*digit == kY) {
      const auto more = take_base36(input);
      if (!more) input.fail("the apgcode is cut short: it ends in y");
      x += 4 + *more;
    } else if (*digit >= kW) {
      x += *digit - kW + 2;
    } else {
      for (int row = 0; row < kStripRows; ++row) {
        if ((*digit >> row & 1) != 0) builder.add(x, top + row);
      }
      population += std::popcount(static_cast<unsigned>(*digit));
      ++x;
    }
  }
  std::string_view rest = input.line();
  if (rest.starts_with('_')) input.fail("apgcodes of more than two states are not supported");
  if (rest.starts_with('/')) {
    rest = rest.substr(0, rest.find_first_of("[`"));
    const std::string_view rule = take_token(rest);
    reading.state_rule(rule.substr(1));
    input.skip(rule.size());
  } else if (!rest.empty() && blank_size(rest) == 0 && fence_size(rest) == 0) {
    input.fail(absl::StrCat("unexpected ", excerpt(rest), " in the apgcode"));
  }
  for (rest = input.line(); !rest.empty();) {
    const std::string_view word = take_token(rest);
    if (word.find('/') != word.npos) reading.note_rule(word);
  }
  if (prefix.starts_with("xs") ? prefix != absl::StrCat("xs", population) : population == 0) {
    input.fail(absl::StrCat("the apgcode is damaged: it starts ", excerpt(prefix), " but has ",
                            population, " cells"));
  }
  // Refuse a next line that looks like more code. It may be the rest of a wrapped code, and would
  // otherwise be silently taken for a comment.
  const std::string_view next = input.skip_to_text() ? input.line() : "";
  if (!next.empty() &&
      without_blanks_around(next).find_first_not_of(std::string(kBase36) + "_") == next.npos) {
    input.fail("more follows the apgcode, which must be on one line");
  }
  return builder.finish();
}

std::string apgcode_cells(std::span<const std::pair<std::int64_t, std::int64_t>> cells) {
  const auto [left, right] = std::ranges::minmax(cells | std::views::keys);
  const auto [top, bottom] = std::ranges::minmax(cells | std::views::values);
  std::vector strips((bottom - top) / kStripRows + 1, std::vector<int>(right - left + 1));
  for (const auto& [x, y] : cells)
    strips[(y - top) / kStripRows][x - left] |= 1 << (y - top) % kStripRows;
  std::string code;
  for (const std::vector<int>& strip : strips) {
    if (&strip != strips.data()) code += 'z';
    std::size_t gap = 0;
    for (const int column : strip) {
      if (column != 0) code += empty_columns(gap) + kBase36[column];
      gap = column != 0 ? 0 : gap + 1;
    }
  }
  return code;
}

}  // namespace hashlife
