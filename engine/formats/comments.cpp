#include "engine/formats/comments.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "engine/core/limits.h"
#include "engine/core/printable.h"

namespace hashlife {
namespace {

// Golly cuts long lines and reads the remainder as data.
constexpr std::size_t kLongestText = 8000;

// The letter of #C, #N, #O or #D, or 0 where the line has none of them.
char tag_of(std::string_view line) {
  if (line.size() < 2 || line[0] != '#' || (line.size() > 2 && absl::ascii_isalpha(line[2]))) {
    return 0;
  }
  if (line[1] == 'c') return 'C';
  return std::string_view("CNOD").find(line[1]) == std::string_view::npos ? '\0' : line[1];
}

// As much as fits a line, without splitting a UTF-8 character.
std::string_view first_piece(std::string_view text) {
  if (text.size() <= kLongestText) return text;
  std::size_t size = kLongestText;
  while (size > kLongestText - 3 && (text[size] & 0xc0) == 0x80) --size;
  return text.substr(0, size);
}

}  // namespace

void make_harmless(std::string& text, std::size_t start) {
  std::replace(text.begin() + static_cast<std::ptrdiff_t>(start), text.end(), '\xff', '?');
  blank_control_codes(text, start);
}

void Comments::read_line(Input& input) {
  char tag = tag_of(input.line());
  if (input.line().starts_with('#')) input.skip(tag != 0 ? 2 : 1);
  if (input.line().starts_with(' ')) input.skip(1);
  do {
    const std::string_view piece = first_piece(input.line());
    std::string line = {'#', tag != 0 ? tag : 'C', ' '};
    make_harmless(line += piece);
    absl::StripTrailingAsciiWhitespace(&line);
    if (tag != 0 || line != "#C") add(input, std::move(line));
    input.skip(piece.size());
    tag = 0;
  } while (!input.line().empty());
}

void Comments::add(Input& input, std::string line) {
  // Allows for the std::string itself, spare room in the vector, and the allocator's bookkeeping.
  constexpr std::size_t kOverhead = 4 * sizeof(std::string);
  bytes_ += line.size() + 1;
  if (bytes_ > limits::kCommentBytes) {
    input.fail(
        absl::StrCat("the comments are beyond the limit of ", limits::kCommentBytes >> 20, " MiB"));
  }
  line.shrink_to_fit();
  kept_->charge.add(line.size() + kOverhead);
  const bool of_checkpoint =
      line.starts_with(kCheckpointHeading) || line.starts_with(kCheckpointAnswer);
  (of_checkpoint ? kept_->checkpoint_lines : kept_->lines).push_back(std::move(line));
}

}  // namespace hashlife
