#include "engine/formats/detection.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <initializer_list>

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

std::string unsupported(const char* format) {
  return absl::StrCat("this is ", format, "; only RLE and macrocell files are supported");
}

bool starts_with_any(std::string_view line, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [&](std::string_view word) { return take(line, word); });
}

bool only(std::string_view text, std::string_view characters) {
  return text.find_first_not_of(characters) == std::string_view::npos;
}

bool any(std::string_view text, std::string_view characters) {
  return text.find_first_of(characters) != std::string_view::npos;
}

bool is_rle_data(std::string_view line) {
  const std::string_view data = line.substr(0, line.find('!'));
  return only(data, "bo$0123456789 \t") && any(data, "bo") &&
         (any(line, "$!0123456789") || line.size() == Input::kLookahead);
}

void refuse_binary_kinds(std::string_view bytes) {
  for (const auto& [start, kind] : kBinaryKinds) {
    if (bytes.starts_with(start)) {
      throw Error(Failure::kFile, absl::StrCat("this is binary data (", kind, "), not a pattern"));
    }
  }
}

// For lines that settle the matter, whatever follows them.
void refuse_foreign_line(Input& input) {
  const std::string_view line = input.line();
  if (starts_with_any(line, {"#Life 1.05"})) input.fail(unsupported("a Life 1.05 file"));
  if (starts_with_any(line, {"#Life 1.06"})) input.fail(unsupported("a Life 1.06 file"));
  if (line.starts_with("#MCell")) input.fail(unsupported("an MCell file"));
  if (line.starts_with('#')) return;
  if (starts_with_any(line, {"<!doctype", "<html", "<head", "<body", "<?xml"})) {
    input.fail("this is an HTML or XML page, not a pattern");
  }
  if (line.starts_with("{\\rtf")) input.fail("this is rich text (RTF); save it as plain text");
  if (std::ranges::any_of(line, [](char c) { return c >= '\0' && c < '\t'; })) {
    input.fail("this is binary data, not a pattern");
  }
}

// What to say of a file with this line if no header follows; empty if the line tells nothing.
std::string diagnosis(std::string_view line) {
  if (is_rle_data(line))
    return "RLE data that follows other text needs a header (x = ..., y = ...)";
  if (line.starts_with('!')) return unsupported("a plaintext (.cells) or dblife pattern");
  if (only(line, ".Oo*0123456789 \t") && any(line, "Oo*")) {
    return unsupported("a plaintext picture of cells");
  }
  if (starts_with_any(line, {"xs", "xp", "xq"}) && any(line, "_") && is_digit(line[2])) {
    return unsupported("an apgcode");
  }
  if (line.starts_with("@RULE")) return "this is a rule file, not a pattern";
  if (line.starts_with("version https://git-lfs"))
    return "this is a Git LFS pointer, not a pattern";
  if (line.starts_with('<')) return "this is HTML, not a pattern";
  return {};
}

}  // namespace

Format find_pattern(Reading& reading) {
  Input& input = reading.input;
  refuse_binary_kinds(input.bytes());
  if (!input.skip_to_text()) throw Error(Failure::kFile, "the file is empty");

  std::size_t prose_bytes = 0;
  std::string cause;
  std::int64_t cause_line = 0;
  while (prose_bytes <= kMostProse && input.skip_to_text()) {
    const std::string_view line = input.line();
    if (line.starts_with("[M2]")) return Format::kMacrocell;
    if (starts_like_rle_header(line) || (prose_bytes == 0 && is_rle_data(line))) {
      return Format::kRle;
    }
    refuse_foreign_line(input);
    if (line.starts_with('#')) {
      read_rle_remark(reading);
    } else if (const std::size_t fence = fence_size(line)) {
      input.skip(fence);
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
                                           ", not a pattern: there is no RLE header and no [M2]"));
}

}  // namespace hashlife
