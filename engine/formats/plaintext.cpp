#include "engine/formats/plaintext.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "engine/formats/text.h"
#include "engine/tree/row_builder.h"
#include "engine/tree/row_scanner.h"

namespace hashlife {
namespace {

// What a word processor makes of three dots.
constexpr std::string_view kEllipsis = "\u2026";

bool at_end_of_row(Input& input) {
  return input.at_end() || input.bytes().starts_with('\n') || fence_size(input.line()) != 0;
}

void write_repeated(Output& output, const BigInt& count, char character) {
  for (std::int64_t left = *count.to_int64(); left > 0;) {
    const std::int64_t part = std::min<std::int64_t>(left, Output::kSpace);
    output.filled_to(std::fill_n(output.space(), part, character));
    left -= part;
  }
}

}  // namespace

std::string take_indentation(Input& input) {
  std::string marks;
  for (; !input.bytes().starts_with('\n') && blank_size(input.bytes()) != 0;
       input.skip(blank_size(input.bytes()))) {
    const std::string_view blank = input.bytes().substr(0, blank_size(input.bytes()));
    const bool takes_room = blank == " " || blank == "\t" || blank.ends_with('\xa0');
    if (takes_room && marks.size() < Input::kLookahead) marks += blank == "\t" ? '\t' : ' ';
  }
  return marks;
}

bool is_cursor_line(std::string_view line) {
  line = without_blanks_around(line);
  return line.ends_with("@!") &&
         line.find_first_not_of("0123456789hjklyubnHJKLYUBN") == line.size() - 2;
}

void read_picture_row(Reading& reading, absl::FunctionRef<void(bool, const BigInt&)> add) {
  Input& input = reading.input;
  while (!input.at_end()) {
    const bool counted = is_digit(input.bytes().front());
    const BigInt count = counted ? reading.read_count() : 1;
    const char mark = input.at_end() ? '\n' : input.bytes().front();
    if (mark == '.' || kLiveMarks.find(mark) != std::string_view::npos) {
      add(mark != '.', count);
      input.skip(1);
    } else if (counted) {
      input.fail("a count has no . or O after it");
    } else if (input.bytes().starts_with(kEllipsis)) {
      for (int dot = 0; dot < 3; ++dot) add(false, 1);
      input.skip(kEllipsis.size());
    } else {
      const bool spaced = !take_indentation(input).empty();
      if (at_end_of_row(input)) return;
      if (spaced) input.fail(kSpacesInPicture);
      input.fail(absl::StrCat("unexpected ", excerpt(input.line()), " in a row of cells"));
    }
  }
}

Tree read_plaintext(Reading& reading) {
  Input& input = reading.input;
  RowBuilder builder(reading.store, 0, 0);
  // In a picture without dots, uneven indentation may stand for dead cells. That is ambiguous, so
  // such a picture is refused.
  bool has_dots = false;
  std::string first_indentation;
  std::int64_t uneven_line = 0;
  bool has_rows = false;
  for (; !input.at_end(); input.skip_line()) {
    const std::string indentation =
        std::exchange(reading.indentation, {}) + take_indentation(input);
    if (fence_size(input.line()) != 0) break;
    if (input.bytes().starts_with('!') || input.bytes().starts_with('#')) {
      input.skip(input.bytes().starts_with('!') ? 1 : 0);
      reading.note_labelled_rule(input.line());
      reading.comments.read_line(input);
      continue;
    }
    if (!has_rows && is_cursor_line(input.line())) {
      builder.end_rows(1);
      continue;
    }
    if (has_rows && reading.only_prose_follows(".Oo*Xx0123456789")) break;
    if (!at_end_of_row(input)) {
      if (!std::exchange(has_rows, true)) first_indentation = indentation;
      if (indentation != first_indentation && uneven_line == 0) uneven_line = input.line_number();
    }
    read_picture_row(reading, [&](bool live, const BigInt& count) {
      has_dots = has_dots || !live;
      builder.add_run(live, count);
    });
    if (!input.line().empty()) break;
    builder.end_rows(1);
  }
  if (!has_rows) throw Error(Failure::kFile, "this is only comments, not a pattern");
  if (uneven_line != 0 && !has_dots) fail_at(uneven_line, kSpacesInPicture);
  return builder.finish();
}

BigInt estimated_plaintext_bytes(const BigInt& population, const Rect& box) {
  return std::min(population, box.height) * box.width + 2 * box.height;
}

// An empty row has a dot, since some readers skip empty lines.
void write_plaintext(const PatternFile& pattern, const Rect& box, Output& output) {
  for (const std::string& line : pattern.comment_lines()) {
    const char* label = line[1] == 'N' ? "Name: " : (line[1] == 'O' ? "Author: " : "");
    output.write(
        absl::StrCat("!", label, line.substr(std::min<std::size_t>(line.size(), 3)), "\n"));
  }
  if (pattern.comment_lines().empty()) output.write("!\n");
  const BigInt left = box.x - pattern.cells.x();
  BigInt x = left;
  BigInt y = box.y - pattern.cells.y();
  scan_runs(pattern.cells, [&](const Run& run) {
    for (; y < run.y; y += 1, x = left) output.write(x == left ? ".\n" : "\n");
    write_repeated(output, run.x - x, '.');
    write_repeated(output, run.length, 'O');
    x = run.x + run.length;
  });
  output.write(pattern.cells.empty() ? ".\n" : "\n");
}

}  // namespace hashlife
