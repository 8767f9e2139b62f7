#include "cli/terminal/printer.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <utility>

namespace hashlife::cli {
namespace {

// Beyond this, room for numbers that may never come makes a table harder to read.
constexpr std::size_t kMostRoom = 32;

using CellText = std::string (*)(const Field&);

std::string heading(const Field& field) { return std::string(field.name); }

std::string table_cell(const Field& field) { return printable(field.value.value_or("-")); }

// Whether a spreadsheet would run the text as a formula. A lone "-" is harmless, and is the name of
// standard input.
bool looks_like_formula(const std::string& text) {
  const std::size_t start = text.find_first_not_of(' ');
  return text != "-" && start != std::string::npos && text.find_first_of("=+-@", start) == start;
}

std::string csv_cell(const Field& field) {
  std::string text = printable(field.value.value_or(""));
  if (!field.is_number && looks_like_formula(text)) text = "'" + text;
  // Spreadsheets in some languages split at semicolons.
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  return '"' + absl::StrReplaceAll(text, {{"\"", "\"\""}}) + '"';
}

std::string csv_line(const Row& row, CellText text_of) {
  std::string line;
  for (const Field& field : row.outcome) line += text_of(field) + ",";
  for (const Field& field : row.answer) line += text_of(field) + ",";
  line.back() = '\n';
  return line;
}

std::string table_line(const std::vector<Field>& fields, const std::vector<std::size_t>& widths,
                       CellText text_of) {
  std::string line;
  for (std::size_t column = 0; column < fields.size(); ++column) {
    const std::string text = text_of(fields[column]);
    const std::string padding(widths[column] - character_count(text), ' ');
    line += (fields[column].is_number ? padding + text : text + padding) + "  ";
  }
  absl::StripTrailingAsciiWhitespace(&line);
  return line + "\n";
}

std::string file_and_name(const Row& row) {
  const std::string& file = *row.outcome.front().value;
  return row.name.value_or("").empty() ? file : file + " " + *row.name;
}

// A table whose rows are all known, after an empty line unless it is the first.
void append_table(std::string& text, const std::vector<std::vector<Field>>& rows) {
  if (rows.empty()) return;
  std::vector<std::size_t> widths(rows.front().size());
  for (const std::vector<Field>& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(
          {widths[column], row[column].name.size(), character_count(table_cell(row[column]))});
  }
  absl::StrAppend(&text, text.empty() ? "" : "\n", table_line(rows.front(), widths, heading));
  for (const std::vector<Field>& row : rows) text += table_line(row, widths, table_cell);
}

std::string totals_table(const Totals& totals) {
  std::string text;
  std::vector<std::vector<Field>> rows;
  for (const Totals::Object& object : totals.objects())
    rows.push_back(Totals::row_of(object).answer);
  append_table(text, std::exchange(rows, {}));
  for (const auto& [path, generations] : totals.lifespans())
    rows.push_back({{"longest-lived", path}, {"generations", generations.str(), true}});
  append_table(text, std::exchange(rows, {}));
  for (const auto& [path, cause] : totals.uncounted())
    rows.push_back({{"not counted", path}, {"because", cause}});
  append_table(text, rows);
  return text;
}

}  // namespace

std::string Printer::lines(const Row& row, bool first) {
  if (format_ == Format::kJson) return json_line(row);
  if (format_ == Format::kTable) return table_lines(row);
  if (first) has_name_column_ = row.name.has_value();
  Row named = {row.outcome, row.answer};
  if (has_name_column_) {
    named.answer.push_back({"name", row.name});
  } else {
    named.outcome.front().value = file_and_name(row);
  }
  return (first ? csv_line(named, heading) : "") + csv_line(named, csv_cell);
}

std::string Printer::totals(const Totals& totals) const {
  if (format_ == Format::kTable) return totals_table(totals);
  std::string text = format_ == Format::kCsv ? csv_line(Totals::row_of({}), heading) : "";
  for (const Row& row : totals.rows())
    text += format_ == Format::kCsv ? csv_line(row, csv_cell) : json_line(row);
  return text;
}

// A row that outgrows its columns starts a wider table, under a header of its own.
std::string Printer::table_lines(const Row& row) {
  const Field& file = row.outcome.front();
  const std::string name = name_column(printable(file_and_name(row)));
  if (!row.ok) {
    // With only one file, the failure is reported on standard error instead.
    if (name_width_ == 0) return "";
    return name + table_cell(row.outcome[1]) + ": " + table_cell(row.outcome[2]) + "\n";
  }
  if (row.analysis) return name + printable(sentence(*row.analysis)) + "\n";
  const std::vector<Field>& fields = row.answer;
  const bool fits = std::ranges::equal(fields, column_widths_, [](const Field& field, auto width) {
    return table_cell(field).size() <= width;
  });
  std::string lines;
  if (!fits) {
    fit_columns(fields);
    if (std::exchange(started_, true)) lines += '\n';
    lines += name_column(heading(file)) + table_line(fields, column_widths_, heading);
  }
  return lines + name + table_line(fields, column_widths_, table_cell);
}

std::string Printer::name_column(const std::string& name) {
  if (name_width_ == 0) return "";
  // The names of the patterns within a file are not known beforehand.
  constexpr std::size_t kSpare = 4;
  if (character_count(name) > name_width_ && name != "file")
    name_width_ = character_count(name) + kSpare;
  const std::size_t width = std::max(name_width_, std::string_view("file").size());
  return name + std::string(width - character_count(name) + 2, ' ');
}

void Printer::fit_columns(const std::vector<Field>& fields) {
  const std::size_t room_with_sign = std::min(expected_digits_, kMostRoom) + 1;
  column_widths_.resize(fields.size());
  for (std::size_t column = 0; column < fields.size(); ++column) {
    const Field& field = fields[column];
    std::size_t width = table_cell(field).size();
    // Numbers that have outgrown one table will go on growing.
    if (field.is_number) width = std::max(started_ ? 2 * width : width, room_with_sign);
    column_widths_[column] = std::max({column_widths_[column], width, field.name.size()});
  }
}

}  // namespace hashlife::cli
