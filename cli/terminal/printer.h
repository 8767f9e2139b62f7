#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "cli/terminal/output.h"
#include "engine/jobs/totals.h"

namespace hashlife::cli {

enum class Format : std::uint8_t { kTable, kCsv, kJson };

// Turns each row into text at once, after a header where the format has one.
class Printer {
 public:
  // A table is printed before its later rows are known, so it leaves room for numbers of
  // `expected_digits`. A `name_width` above 0 makes it a table of many files, with a column for
  // their names and a line for each failure.
  Printer(Format format, std::size_t expected_digits, std::size_t name_width = 0)
      : format_(format), expected_digits_(expected_digits), name_width_(name_width) {}

  // Returns the text for a row. `first` says that no record precedes it, so CSV needs its header.
  std::string lines(const Row& row, bool first);
  // CSV has a column for the patterns' own names only if its first row is one of many in a file.
  // This says that an earlier run printed such a row.
  void resume_with_names() { has_name_column_ = true; }

  [[nodiscard]] std::string totals(const Totals& totals) const;

 private:
  std::string table_lines(const Row& row);
  std::string name_column(const std::string& name);
  void fit_columns(const std::vector<Field>& fields);

  Format format_;
  std::size_t expected_digits_;
  std::size_t name_width_;
  bool started_ = false;
  bool has_name_column_ = false;
  std::vector<std::size_t> column_widths_;
};

// One object on one line, in ASCII. Numbers are strings, since most readers would round them.
std::string json_line(const Row& row);

// An analysis as people read it, which a table shows in place of columns.
std::string sentence(const Analysis& found);

}  // namespace hashlife::cli
