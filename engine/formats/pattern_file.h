#pragma once

#include <span>
#include <string>

#include "engine/core/bigint.h"
#include "engine/formats/archive.h"
#include "engine/formats/comments.h"
#include "engine/formats/rule_search.h"
#include "engine/tree/tree.h"

namespace hashlife {

// All that a pattern file holds.
struct PatternFile {
  [[nodiscard]] std::span<const std::string> comment_lines() const {
    return comments ? std::span(*comments) : std::span<const std::string>();
  }
  // The text of the rule file to save with the pattern, so that it can be read anywhere. Empty if
  // the rule is built in or installed with Golly.
  [[nodiscard]] std::string_view rule_to_embed() const {
    const auto& file = rule.definition().file;
    return file && !file->installed ? rule.file_text() : "";
  }

  Tree cells;
  Rule rule;
  BigInt generation;
  // Whole lines, each with its #C, #N, #O or #D. This and `checkpoint_lines` may be null.
  SharedLines comments;
  // A checkpoint's own comments. The readers fill this in, and the writers ignore it.
  SharedLines checkpoint_lines;
};

// What a reader may know beforehand, and what it finds out beside the pattern.
struct ReadContext {
  // As for open_text().
  const Archive* archive = nullptr;
  // Of a text that was cut out of a file: the number of its first line there.
  std::int64_t first_line = 1;
  // Whether to find out `more_follow` even if the first pattern is damaged.
  bool looks_past_damage = false;
  // Set if the file holds more patterns, and the path did not say which is meant.
  bool more_follow = false;
};

// Reads a file whatever its name says, a file in a zip archive, or standard input for "-". With #N
// after any of these it reads the Nth pattern there, and otherwise the first. A path that names no
// file may be an apgcode or a soup. Errors are Failure::kFile and read "line 4: cause"; the caller
// adds the file's name.
PatternFile read_pattern(Store& store, const std::string& path, RuleOptions rules,
                         ReadContext& context);
// The same from text, which is not gzipped.
PatternFile parse_pattern(Store& store, std::string_view text, const RuleOptions& rules,
                          ReadContext& context);

inline PatternFile read_pattern(Store& store, const std::string& path,
                                const RuleOptions& rules = {}) {
  ReadContext context;
  return read_pattern(store, path, rules, context);
}

// Whether the path stands for an apgcode or a soup, and not for a file.
bool is_literal_pattern(const std::string& path);
// If it is FILE#N and names no file itself, returns FILE and N, which counts from 1. Otherwise it
// returns the path and 0.
std::pair<std::string, std::int64_t> file_and_number(const std::string& path);

// Why a file is written. A checkpoint is always macrocell, and may have any name except one with
// the extension of another format.
enum class Purpose : std::uint8_t { kPattern, kCheckpoint };

// Throws Failure::kUsage if the name shows no format that we write, and Failure::kFile if the file
// cannot be written. Leaves nothing behind.
void check_writable(const std::string& path, Purpose purpose = Purpose::kPattern);

// Throws if the format of that name would lose the rule.
void check_format_holds(const Rule& rule, const std::string& path);

// What a file with that extension, without its dot, would hold.
std::string pattern_text(const PatternFile& pattern, const BigInt& population,
                         const std::string& extension);

// Writes the file atomically, in the format that its extension names, and gzipped if .gz follows.
// "-" writes RLE to standard output. Errors name the path.
void write_pattern(const PatternFile& pattern, const BigInt& population, const std::string& path,
                   Purpose purpose = Purpose::kPattern);

}  // namespace hashlife
