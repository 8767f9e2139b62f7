#pragma once

#include <span>
#include <string>

#include "engine/core/bigint.h"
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

// Reads a file whatever its name says, standard input for "-", or an apgcode that names no file.
// Errors are Failure::kFile and read "line 4: cause"; the caller adds the file's name.
PatternFile read_pattern(Store& store, const std::string& path, RuleOptions rules = {});
// The same from text, which is not gzipped.
PatternFile parse_pattern(Store& store, std::string_view text, const RuleOptions& rules = {});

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
