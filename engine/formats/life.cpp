#include "engine/formats/life.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "engine/formats/plaintext.h"
#include "engine/formats/text.h"
#include "engine/tree/row_scanner.h"
#include "engine/tree/scatter_builder.h"

namespace hashlife {
namespace {

class LifeReader {
 public:
  explicit LifeReader(Reading& reading)
      : reading_(reading),
        input_(reading.input),
        builder_(reading.store),
        row_(reading.block_corner.value_or(Point())) {}

  Tree read() {
    if (!reading_.block_rule.empty()) reading_.state_rule(reading_.block_rule);
    while (input_.skip_to_text() && fence_size(input_.line()) == 0) {
      const char first = input_.bytes().front();
      if (first == '#') {
        read_remark(input_.line());
      } else if (is_digit(first) || first == '-' || first == '+') {
        read_coordinates(input_.line());
      } else {
        read_row();
      }
    }
    return builder_.finish();
  }

 private:
  void read_remark(std::string_view line) {
    std::string_view rest = line;
    if (take(rest, "#Life")) {
      take_token(rest);
      drop_blanks(rest);
      if (rest.find_first_of("#*") != rest.npos ||
          (!rest.empty() && !absl::ascii_isalpha(rest[0]) && rest[0] != '(')) {
        input_.fail("more follows #Life on its line: the file has lost its line breaks");
      }
    } else if (line.starts_with("#P")) {
      const auto corner = block_corner_of(line);
      if (!corner) input_.fail("a block's corner is not of the form #P -4 3: " + excerpt(line));
      row_ = *corner;
    } else if (without_blanks_around(line) == "#N") {
      reading_.state_rule("B3/S23");
    } else if (starts_xlife_list(line)) {
      // Nothing to do: the coordinates after both #A and #R are taken from the origin.
    } else if (line.starts_with("#R") || line.starts_with("#r ")) {
      reading_.state_rule(line.substr(2));
    } else if (line.starts_with("#I ") || line.starts_with("#B ")) {
      input_.fail("Xlife's named and included blocks are not supported");
    } else {
      reading_.comments.read_line(input_);
    }
    input_.skip_line();
  }

  void read_coordinates(std::string_view line) {
    if (line.size() == Input::kLookahead) reading_.refuse_digits("a coordinate");
    std::string_view rest = line.substr(0, line.find_first_of("[`"));
    input_.skip(rest.size());
    // A spreadsheet puts a comma or a semicolon between them.
    std::string_view first = rest.substr(0, rest.find_first_of(",;"));
    const bool separated = first.size() < rest.size();
    if (separated) rest.remove_prefix(first.size() + 1);
    const std::string_view x = take_token(separated ? first : rest);
    const std::string_view y = take_token(rest);
    if (y.empty() || !take_token(rest).empty() || (separated && !take_token(first).empty())) {
      input_.fail("a cell needs two coordinates, not " + excerpt(line));
    }
    builder_.add(reading_.integer(x, "a coordinate"), reading_.integer(y, "a coordinate"));
  }

  void read_row() {
    BigInt x = row_.x;
    read_picture_row(reading_, [&](bool live, const BigInt& count) {
      if (count != 1) input_.fail("a row of a block has a count in it");
      if (live) builder_.add(x, row_.y);
      x += 1;
    });
    row_.y += 1;
  }

  Reading& reading_;
  Input& input_;
  ScatterBuilder builder_;
  Point row_;  // Where the next row of a block starts.
};

}  // namespace

std::optional<Point> block_corner_of(std::string_view line) {
  line.remove_prefix(2);
  if (without_blanks_around(line).empty()) return Point();
  const auto x = BigInt::parse(take_token(line));
  const auto y = BigInt::parse(take_token(line));
  return x && y && take_token(line).empty() ? std::optional(Point{*x, *y}) : std::nullopt;
}

bool starts_xlife_list(std::string_view line) {
  line = without_blanks_around(line);
  return line == "#A" || line == "#R";
}

Tree read_life(Reading& reading) { return LifeReader(reading).read(); }

BigInt estimated_life_bytes(const BigInt& population, const Rect& box) {
  const auto digits = [](const BigInt& first, const BigInt& size) {
    return std::max(std::ssize(first.str()), std::ssize((first + size).str()));
  };
  return population * (digits(box.x, box.width) + digits(box.y, box.height) + 2);
}

void write_life(const PatternFile& pattern, const Rect& /*box*/, Output& output) {
  output.write("#Life 1.06\n");
  for (const std::string& line : pattern.comment_lines()) {
    output.write(absl::StrCat("#D", line.substr(2), "\n"));
  }
  const auto text = [](const BigInt& number) {
    const std::optional<std::int64_t> small = number.to_int64();
    return small ? absl::StrCat(*small) : number.str();
  };
  scan_runs(pattern.cells, [&](const Run& run) {
    const std::string rest = absl::StrCat(" ", text(pattern.cells.y() + run.y), "\n");
    for (std::int64_t i = 0; i < run.length; ++i) {
      output.write(text(pattern.cells.x() + run.x + i));
      output.write(rest);
    }
  });
}

}  // namespace hashlife
