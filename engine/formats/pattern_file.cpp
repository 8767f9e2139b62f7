#include "engine/formats/pattern_file.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "engine/core/limits.h"
#include "engine/core/printable.h"
#include "engine/formats/apgcode.h"
#include "engine/formats/detection.h"
#include "engine/formats/life.h"
#include "engine/formats/macrocell.h"
#include "engine/formats/plaintext.h"
#include "engine/formats/rle.h"
#include "engine/formats/soup.h"
#include "engine/formats/splitter.h"
#include "engine/tree/edit.h"
#include "engine/tree/packing.h"

namespace hashlife {
namespace {

struct Format {
  const char* name;
  void (*write)(const PatternFile&, const Rect& box, Output&);
  // Null for macrocell, whose size is proportional to the tree in memory and so needs no limit.
  BigInt (*estimated_bytes)(const BigInt& population, const Rect& box);
  bool holds_rule;
};

constexpr Format kRle = {"RLE", write_rle, estimated_rle_bytes, true};
constexpr Format kMacrocell = {"macrocell", write_macrocell, nullptr, true};
constexpr Format kPlaintext = {"plaintext", write_plaintext, estimated_plaintext_bytes, false};
constexpr Format kLife = {"Life 1.06", write_life, estimated_life_bytes, false};

constexpr std::array<std::pair<std::string_view, const Format*>, 5> kExtensions = {
    {{".rle", &kRle},
     {".mc", &kMacrocell},
     {".cells", &kPlaintext},
     {".lif", &kLife},
     {".life", &kLife}}};

struct Encoding {
  const Format* format;
  bool gzip;
};

Encoding encoding_for(const std::string& path, Purpose purpose) {
  std::string name = absl::AsciiStrToLower(path);
  const bool gzip = name.ends_with(".gz");
  if (gzip) name.erase(name.rfind('.'));
  const auto* known = std::ranges::find_if(
      kExtensions, [&](const auto& extension) { return name.ends_with(extension.first); });
  const Format* format = known != kExtensions.end() ? known->second : nullptr;
  if (purpose == Purpose::kCheckpoint && format != &kMacrocell) {
    if (format == nullptr && !is_stream(path)) return {&kMacrocell, gzip};
    throw Error(
        Failure::kUsage,
        absl::StrCat("a checkpoint is a macrocell file (.mc), so it cannot be \"", path, "\""));
  }
  if (format != nullptr) return {format, gzip};
  if (!std::filesystem::path(name).has_extension() && is_stream(path)) return {&kRle, gzip};
  throw Error(Failure::kUsage,
              absl::StrCat("cannot tell which format to write from the name \"", path,
                           "\": use .rle, .mc, .cells or .lif, and then perhaps .gz"));
}

// A number with more digits could not be read back.
bool fits_a_file(const BigInt& number) {
  return number.bit_width() <= limits::kLevels && BigInt::parse(number.str());
}

void check_size(const Format& format, const BigInt& generation, const BigInt& population,
                const Rect& box) {
  if (!fits_a_file(generation)) {
    throw Error(Failure::kFile, absl::StrCat("its generation would pass the limit of ",
                                             limits::kDigits, " digits"));
  }
  if (format.estimated_bytes == nullptr) return;
  const std::string advice = "; save it as macrocell (.mc)";
  if (format.estimated_bytes(population, box) > limits::kFlatFileBytes) {
    throw Error(Failure::kFile,
                absl::StrCat("as ", format.name, " the pattern could pass the limit of ",
                             limits::kFlatFileBytes / 1'000'000, " MB", advice));
  }
  for (const BigInt& number :
       {box.x, box.y, box.width, box.height, box.x + box.width, box.y + box.height}) {
    if (!fits_a_file(number)) {
      throw Error(Failure::kFile,
                  absl::StrCat("as ", format.name, " its position or size would pass the limit of ",
                               limits::kDigits, " digits", advice));
    }
  }
}

// Places RLE that gives no position on a bounded grid. It is centred by the size in its header if
// that fits, and otherwise starts at the grid's corner.
Tree placed_by_header(const Tree& cells, const Point& size, const Grid& grid) {
  const bool fits = size.x > 0 && size.y > 0 && (grid.width == 0 || size.x <= grid.width) &&
                    (grid.height == 0 || size.y <= grid.height);
  return fits ? cells.moved(-(size.x >> 1), -(size.y >> 1))
              : cells.moved(grid.area().x, grid.area().y);
}

// Puts the cells on a bounded grid. If the grid is the file's own, cells outside it are dropped. If
// the caller gave it, none may be lost: a pattern that sticks out is centred, or refused if it is
// too large.
Tree placed_on_grid(Tree cells, const Reading& reading, const Grid& grid) {
  if (!grid.bounded() || cells.empty()) return cells;
  if (reading.size && !reading.position) cells = placed_by_header(cells, *reading.size, grid);
  const Rect box = *bounding_box(cells);
  const Rect area = grid.area(box);
  if (overlap(box, area) == box) return cells;
  if (!reading.rule_options.rule) return trimmed(cropped(cells, area));
  if (box.width > area.width || box.height > area.height) {
    throw Error(Failure::kFile,
                absl::StrCat("the pattern is ", box.width.str(), " by ", box.height.str(),
                             " cells, and does not fit the grid ", grid.str()));
  }
  return cells.moved(area.x + ((area.width - box.width) >> 1) - box.x,
                     area.y + ((area.height - box.height) >> 1) - box.y);
}

PatternFile read_text(Store& store, ByteStream& text, std::int64_t first_line,
                      const RuleOptions& rules) {
  Input input(text, first_line);
  Reading reading(store, input, rules);
  const Tree cells = find_pattern(reading)(reading);
  reading.read_trailer();
  reading.check_states();
  const Rule& rule = reading.settled_rule();
  return {placed_on_grid(repacked(cells, rule.leaf_level()), reading, rule.grid()), rule,
          reading.generation, reading.comments.lines(), reading.comments.checkpoint_lines()};
}

// `number` is as from file_and_number().
PatternFile read_one(Store& store, StreamPointer text, std::int64_t number,
                     const RuleOptions& rules, ReadContext& context) {
  PatternSplitter splitter(std::move(text));
  splitter.go_to(number);
  try {
    PatternFile pattern =
        read_text(store, splitter, splitter.first_line() + context.first_line - 1, rules);
    context.more_follow = number == 0 && splitter.has_next();
    return pattern;
  } catch (const Error& error) {
    if (context.looks_past_damage && number == 0 && error.failure() != Failure::kCancelled &&
        splitter.has_pattern())
      error_from([&] { context.more_follow = splitter.has_next(); });
    throw;
  }
}

PatternFile read_soup(Store& store, std::string_view path, const RuleOptions& rules) {
  Input none(Input::Text{}, store.control());
  Reading reading(store, none, rules);
  const Rule& rule = reading.settled_rule();
  return {
      placed_on_grid(repacked(soup_cells(store, path), rule.leaf_level()), reading, rule.grid()),
      rule};
}

bool names_a_file(const std::string& path) {
  std::error_code missing;
  if (path == "-" || std::filesystem::exists(path, missing)) return true;
  const auto zip = Archive::around(path);
  bool held = false;
  if (zip) error_from([&] { held = Archive(*zip, Control()).holds(path); });
  return held;
}

}  // namespace

bool is_literal_pattern(const std::string& path) {
  return (path.starts_with(kSoupPrefix) ||
          (starts_like_apgcode(path) && path.find('.') == path.npos)) &&
         !names_a_file(path);
}

// A record may have the pattern's name after the number.
std::pair<std::string, std::int64_t> file_and_number(const std::string& path) {
  if (path.find('#') == path.npos || names_a_file(path)) return {path, 0};
  for (std::size_t mark = path.find('#'); mark != path.npos; mark = path.find('#', mark + 1)) {
    const std::string digits = path.substr(mark + 1, path.find(' ', mark) - mark - 1);
    std::int64_t number = 0;
    if (absl::SimpleAtoi(digits, &number) && number > 0 && names_a_file(path.substr(0, mark)))
      return {path.substr(0, mark), number};
  }
  return {path, 0};
}

PatternFile read_pattern(Store& store, const std::string& path, RuleOptions rules,
                         ReadContext& context) {
  if (is_literal_pattern(path))
    return path.starts_with(kSoupPrefix) ? read_soup(store, path, rules)
                                         : parse_pattern(store, path, rules, context);
  const auto [file, number] = context.archive != nullptr && context.archive->holds(path)
                                  ? std::pair<std::string, std::int64_t>(path, 0)
                                  : file_and_number(path);
  if (file != "-")
    rules.folders.insert(rules.folders.begin(), std::filesystem::path(file).parent_path());
  return read_one(store, open_text(file, store.control(), context.archive), number, rules, context);
}

PatternFile parse_pattern(Store& store, std::string_view text, const RuleOptions& rules,
                          ReadContext& context) {
  return read_one(store, with_plain_line_ends(text_bytes(text, store.control())), 0, rules,
                  context);
}

void check_format_holds(const Rule& rule, const std::string& path) {
  const Format& format = *encoding_for(path, Purpose::kPattern).format;
  if (format.holds_rule || rule == Rule()) return;
  throw WriteError(path, absl::StrCat(format.name, " holds only B3/S23, and would lose the rule ",
                                      excerpt(rule.str()), "; save it as .rle or .mc"));
}

void check_writable(const std::string& path, Purpose purpose) {
  encoding_for(path, purpose);
  OutputFile::check(path);
}

std::string pattern_text(const PatternFile& pattern, const BigInt& population,
                         const std::string& extension) {
  const auto* known =
      std::ranges::find(kExtensions, "." + extension, &decltype(kExtensions)::value_type::first);
  if (known == kExtensions.end()) {
    throw Error(Failure::kUsage, "the format is rle, mc, cells or lif, not " + excerpt(extension));
  }
  check_format_holds(pattern.rule, "text." + extension);
  const Rect box = bounding_box(pattern.cells).value_or(Rect());
  check_size(*known->second, pattern.generation, population, box);
  std::string text;
  Output output(text, pattern.cells.store().control());
  known->second->write(pattern, box, output);
  output.commit();
  return text;
}

void write_pattern(const PatternFile& pattern, const BigInt& population, const std::string& path,
                   Purpose purpose) {
  const Encoding encoding = encoding_for(path, purpose);
  if (purpose == Purpose::kPattern) check_format_holds(pattern.rule, path);
  naming_path_in_errors(path, [&] {
    const Rect box = bounding_box(pattern.cells).value_or(Rect());
    check_size(*encoding.format, pattern.generation, population, box);
    Output output(path, encoding.gzip, pattern.cells.store().control());
    encoding.format->write(pattern, box, output);
    output.commit();
  });
}

}  // namespace hashlife
