#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/jobs/evaluate.h"

namespace hashlife {

enum class Status : std::uint8_t { kOk, kError, kTimeout, kMemory, kNever };
inline constexpr std::size_t kStatusCount = 5;

Status status_of(const Error& error);
const char* name_of(Status status);

// How many patterns of a batch have ended with each status.
struct Tally {
  void add(Status status, std::int64_t count = 1) {
    counts[static_cast<std::size_t>(status)] += count;
  }
  [[nodiscard]] std::int64_t of(Status status) const {
    return counts[static_cast<std::size_t>(status)];
  }
  [[nodiscard]] std::int64_t all() const { return std::reduce(counts.begin(), counts.end()); }

  std::array<std::int64_t, kStatusCount> counts{};
  // Whether some were not files of their own.
  bool beyond_files = false;
};

struct Field {
  std::string_view name;
  std::optional<std::string> value;
  bool is_number = false;
  // If there are any, JSON shows an object with these keys and values in place of `value`.
  std::vector<std::pair<std::string, std::string>> members;
};

// One record as text: the same fields in the same order, whatever its status.
struct Row {
  // The file, the status and the error.
  std::vector<Field> outcome;
  // These have no values after a failure.
  std::vector<Field> answer;
  bool ok = false;
  // Set for one of many patterns in a file: its own name, which may be empty.
  std::optional<std::string> name;
  // For an analysis, the result behind `answer`, so that a table can show it as a sentence.
  std::optional<Analysis> analysis;
};

std::string two_decimals(double value);

std::vector<Field> fields_of(const Record& record);
std::vector<Field> fields_of(const Analysis& found);

Row row_of(const std::string& file, std::vector<Field> answer);
// The row for a failure. Only the names of the fields in `answer` are used, not their values.
Row row_of(const std::string& file, const Error& error, std::vector<Field> answer);

}  // namespace hashlife
