#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "cli/output.h"
#include "cli/row.h"

namespace hashlife::cli {

enum class Format : std::uint8_t { kTable, kCsv, kJson };

// Writes each row at once, after a header where the format has one.
class Printer {
 public:
  // The table cannot look ahead, so it leaves room for numbers of `expected_digits`.
  Printer(Format format, Stream stream, std::size_t expected_digits)
      : format_(format), stream_(stream), expected_digits_(expected_digits) {}

  void print(const Row& row);

 private:
  std::string lines_for(const Row& row);
  [[nodiscard]] std::string csv_lines(const Row& row) const;
  std::string table_lines(const std::vector<Field>& fields);
  void fit_columns(const std::vector<Field>& fields);

  Format format_;
  Stream stream_;
  std::size_t expected_digits_;
  bool started_ = false;
  std::vector<std::size_t> column_widths_;
};

}  // namespace hashlife::cli
