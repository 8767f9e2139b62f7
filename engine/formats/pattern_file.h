#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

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
  // The text of a rule file that another machine, or another folder, would lack.
  [[nodiscard]] std::string_view rule_to_embed() const {
    const auto& file = rule.definition().file;
    return file && !file->installed ? rule.file_text() : "";
  }

  Tree cells;
  Rule rule;
  BigInt generation;
  // Whole lines, each with its #C, #N, #O or #D. Either may be null.
  SharedLines comments;
  SharedLines checkpoint_lines;  // They are read, but never written.
};

// Reads a file whatever its name says, standard input for "-", or an apgcode that names no file.
// Errors are Failure::kFile and read "line 4: cause"; the caller adds the file's name.
PatternFile read_pattern(Store& store, const std::string& path, RuleOptions rules = {});
// The same from text, which is not gzipped.
PatternFile parse_pattern(Store& store, std::string_view text, const RuleOptions& rules = {});

// A checkpoint is a macrocell file under any name that does not say otherwise.
enum class Purpose : std::uint8_t { kPattern, kCheckpoint };

// Throws Failure::kUsage if the name shows no format that we write, and Failure::kFile if the file
// cannot be written. Leaves nothing behind.
void check_writable(const std::string& path, Purpose purpose = Purpose::kPattern);

// Throws if the format of that name would lose the rule.
void check_format_holds(const Rule& rule, const std::string& path);

// What a file with that extension, without its dot, would hold.
std::string pattern_text(const PatternFile& pattern, const BigInt& population,
                         const std::string& extension);

// Writes atomically in the format of the extension, then perhaps .gz, or RLE to standard output for
// "-". Errors name the path.
void write_pattern(const PatternFile& pattern, const BigInt& population, const std::string& path,
                   Purpose purpose = Purpose::kPattern);

}  // namespace hashlife
