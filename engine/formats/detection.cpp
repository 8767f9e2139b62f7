#include "engine/formats/detection.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <initializer_list>

#include "engine/formats/apgcode.h"
#include "engine/formats/life.h"
#include "engine/formats/macrocell.h"
#include "engine/formats/mcell.h"
#include "engine/formats/plaintext.h"
#include "engine/formats/rle.h"
#include "engine/formats/rle_header.h"
#include "engine/formats/text.h"

namespace hashlife {
namespace {

// A file with more text than this above any header is something else.
constexpr std::size_t kMostProse = std::size_t{1} << 20;

struct Signature {
  std::string_view start;
  const char* kind;
};

constexpr std::array<Signature, 10> kBinaryKinds = {{
    {"\x89PNG", "a PNG image"},
    {"GIF87a", "a GIF image"},
    {"GIF89a", "a GIF image"},
    {"\xff\xd8\xff", "a JPEG image"},
    {"%PDF-", "a PDF document"},
    {"PK\x03\x04", "a zip archive"},
    {"\x1f\x8b", "gzip within gzip"},
    {"BZh9", "a bzip2 archive"},
    {"\xfd\x37zXZ", "an xz archive"},
    {"\x28\xb5\x2f\xfd", "a zstd archive"},
}};

bool starts_with_any(std::string_view line, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return take(line, word); });
}

bool only(std::string_view text, std::string_view characters) {
  return text.find_first_not_of(characters) == std::string_view::npos;
}

bool any(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

bool is_coordinates(std::string_view line) {
  line = without_blanks_around(line);
  return only(line, "+-0123456789 \t,;") && any(line, kDecimalDigits) && any(line, " \t,;");
}

// Whether a later line within the lookahead is clearly a header. If so, the current line is prose,
// however much it looks like cells.
bool header_follows(Input& input) {
  const std::string_view text = input.bytes().substr(0, Input::kLookahead);
  return any_line(text.substr(input.line().size()), [](std::string_view line) {
    line.remove_prefix(fence_size(line));
    return line.starts_with("[M2]") || line.starts_with("#Life") || rle_header_in(line) == 0;
  });
}

// Recognises RLE data with no header that uses x, y or z for live cells, as old collections do.
// Words such as "boxy" have the same letters, so this needs more evidence than is_rle_data().
bool starts_rle_with_highlights(Input& input) {
  const std::string_view line = input.line();
  const std::string_view data = line.substr(0, line.find('!'));
  return only(data, "boxyz$0123456789 \t") && any(data, "xyz") &&
         (any(data, "$") || (any(line, "!") && !any(data, " \t")) ||
          (any(data, "b") && any(data, kDecimalDigits))) &&
         !header_follows(input);
}

// Whether a picture starts here. After prose, a line such as "..." could be more prose, so a row
// counts only if another follows it, or if it has a live cell and ends the text.
bool starts_picture(Input& input, bool after_prose) {
  const std::string_view line = input.line();
  if (!line.starts_with('!') && !is_picture_row(line)) return false;
  std::string_view next = input.bytes().substr(line.size());
  drop_blanks(next);
  next = next.substr(0, next.find('\n'));
  const bool last = (next.empty() || fence_size(next) != 0) && any(line, kLiveMarks);
  return (!after_prose || line.starts_with('!') || is_picture_row(next) || last) &&
         !header_follows(input);
}

// Moves to a header or an apgcode that has other text before it on its line.
bool skip_to_start_within_line(Reading& reading) {
  constexpr std::string_view kCatagolue = "/object/";
  Input& input = reading.input;
  const std::string_view line = input.line();
  const std::size_t header = rle_header_in(line);
  const std::size_t address = line.starts_with("http") ? line.find(kCatagolue) : line.npos;
  if ((header == line.npos && address == line.npos) || header_follows(input)) return false;
  if (header != line.npos) {
    read_joined_remarks(reading, header);
  } else {
    input.skip(address + kCatagolue.size());
  }
  return true;
}

// The reader for a pattern that starts on the current line, or null if none does.
CellReader reader_for(Reading& reading, bool after_prose) {
  const std::string_view line = reading.input.line();
  if (line.starts_with("[M2]")) return read_macrocell;
  if (starts_like_rle_header(line) && (rle_header_in(line) == 0 || !header_follows(reading.input)))
    return read_rle;
  if (!after_prose && (is_rle_data(line) || starts_rle_with_highlights(reading.input)))
    return read_rle;
  if (reading.in_xlife_list && is_coordinates(line)) return read_life;
  if (std::string_view rest = line; take(rest, "#Life") && take(rest, "1.0")) return read_life;
  if (starts_with_any(line, {"#MCell"})) return read_mcell;
  if (starts_like_apgcode(line) && !header_follows(reading.input)) return read_apgcode;
  if (!starts_picture(reading.input, after_prose)) return nullptr;
  const bool blocks = reading.block_corner || !reading.block_rule.empty();
  return blocks ? read_life : read_plaintext;
}

// As Input::skip_to_text(), noting the indentation of the line that it comes to.
bool skip_to_text(Reading& reading) {
  Input& input = reading.input;

  for (;; input.skip(1)) {
    reading.indentation = take_indentation(input);
    if (!input.bytes().starts_with('\n')) return !input.at_end();
  }
}

void refuse_binary_kinds(std::string_view bytes) {
  for (const auto& [start, kind] : kBinaryKinds) {
    if (bytes.starts_with(start)) {
      throw Error(Failure::kFile, absl::StrCat("this is binary data (", kind, "), not a pattern"));
    }
  }
}

// Throws if this line proves that the file is not a pattern, whatever follows it.
void refuse_foreign_line(Input& input) {
  const std::string_view line = input.line();
  if (line.starts_with('#')) return;
  if (starts_with_any(line, {"<!doctype", "<html", "<head", "<body", "<?xml"})) {
    input.fail("this is an HTML or XML page, not a pattern");
  }
  if (line.starts_with("{\\rtf")) input.fail("this is rich text (RTF); save it as plain text");
  if (std::ranges::any_of(line, [](unsigned char c) { return c < '\t'; })) {
    input.fail("this is binary data, not a pattern");
  }
}

// The error to report for this line if no pattern is found later, or "" if the line gives no clue.
std::string diagnosis(std::string_view line) {
  if (is_rle_data(line))
    return "RLE data that follows other text needs a header (x = ..., y = ...)";
  if (only(line, ". \t" + std::string(kLiveMarks)) && any(line, kLiveMarks) && any(line, " \t")) {
    return kSpacesInPicture;
  }
  if (only(line, "-0123456789 \t") && is_coordinates(line)) {
    return "a list of coordinates needs #Life 1.06 above it";
  }
  if (starts_with_any(line, {"yl", "ov_", "zz_"}) && any(line, "_") && !any(line, " ")) {
    return "an apgcode that starts yl, ov_ or zz_ holds no cells";
  }
  if (line.starts_with("version https://git-lfs"))
    return "this is a Git LFS pointer, not a pattern";
  if (line.starts_with('<')) return "this is HTML, not a pattern";
  return {};
}

}  // namespace

bool is_rle_data(std::string_view line) {
  const std::string_view data = line.substr(0, line.find('!'));
  if (only(data, "bo$0123456789 \t") && any(data, "bo")) {
    return any(line, "$!0123456789") || (line.size() == Input::kLookahead && any(data, "b"));
  }
  return only(data, ".ABCDEFGHIJKLMNOPQRSTUVWXpqrstuvwxy$0123456789") && any(data, "$") &&
         any(data, "ABCDEFGHIJKLMNOPQRSTUVWX");
}

bool is_picture_row(std::string_view line) {
  if (is_cursor_line(line)) return true;
  line = without_blanks_around(line.substr(0, line.find_first_of("[`")));
  if (!only(line, absl::StrCat(".0123456789\u2026", std::string(kLiveMarks))) || line.empty())
    return false;
  return !only(line, kDecimalDigits);
}

CellReader find_pattern(Reading& reading) {
  Input& input = reading.input;
  refuse_binary_kinds(input.bytes());
  if (!skip_to_text(reading)) throw Error(Failure::kFile, "the file is empty");

  std::size_t prose_bytes = 0;
  std::string cause;
  std::int64_t cause_line = 0;
  for (bool more = true; more && prose_bytes <= kMostProse; more = skip_to_text(reading)) {
    if (const CellReader reader = reader_for(reading, prose_bytes != 0)) return reader;
    refuse_foreign_line(input);
    const std::string_view line = input.line();
    if (line.starts_with("> ") || line == ">") {
      reading.quoted = true;
      input.skip(1);
    } else if (const std::size_t fence = fence_size(line)) {
      input.skip(fence);
    } else if (skip_to_start_within_line(reading)) {
      continue;
    } else if (line.starts_with('#')) {
      read_rle_remark(reading);
    } else if (reading.note_labelled_rule(line)) {
      input.skip_line();
    } else if (line.starts_with("@RULE")) {
      cause = "this is a rule file, not a pattern";
      cause_line = input.line_number();
      reading.read_embedded_rule(true);
    } else {
      if (cause.empty()) {
        cause = diagnosis(line);
        cause_line = input.line_number();
      }
      prose_bytes += line.size();
      reading.comments.read_line(input);
    }
  }
  if (!cause.empty()) fail_at(cause_line, cause);
  throw Error(Failure::kFile, absl::StrCat("this is ", prose_bytes == 0 ? "only comments" : "text",
                                           ", not a pattern in any format that we read"));
}

}  // namespace hashlife
