#include "engine/formats/splitter.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>

#include "engine/core/limits.h"
#include "engine/formats/apgcode.h"
#include "engine/formats/detection.h"
#include "engine/formats/plaintext.h"
#include "engine/formats/rle_header.h"
#include "engine/formats/text.h"
#include "engine/rules/rule_file.h"

namespace hashlife {
namespace {

// More prose than this before a pattern is dropped, and a title is no longer.
constexpr std::size_t kMostLeadingProse = Input::kLookahead / 2;
// After a pattern, text that has gone on for so long is not held back for another.
constexpr std::size_t kMostUndecided = std::size_t{1} << 20;

// A line without its indentation, the marks of a quoted reply, and a code fence.
std::string_view bare(std::string_view line) {
  for (drop_blanks(line); line.starts_with('>'); drop_blanks(line)) line.remove_prefix(1);
  if (line.ends_with('\n')) line.remove_suffix(1);
  line.remove_prefix(fence_size(line));
  drop_blanks(line);
  return line;
}

bool is_letter(char c) { return absl::ascii_isalpha(static_cast<unsigned char>(c)); }

// A sentence may start "x = 3, y = 4 is" too. A header need not be a sound one.
bool is_header_line(std::string_view text) {
  if (!starts_like_rle_header(text)) return false;
  std::string_view rest = text.substr(std::min(text.find_first_of("yY"), text.size()));
  if (!take(rest, "y") || !take(rest, "=")) return false;
  if (take_token(rest).find(',') != text.npos &&
      text.find('=', text.size() - rest.size()) != text.npos)
    return true;
  const std::string_view word = take_token(rest);
  return word.empty() || !std::ranges::all_of(word, is_letter) ||
         word.find_first_not_of("bo") == word.npos || word == "rule";
}

// Whether the line could be a row of a picture with a slip in it.
bool is_like_row(std::string_view text) {
  constexpr int kLeastLetters = 3;
  return text.find_first_not_of(".Oo*Xx0123456789") > 1 ||
         std::ranges::count_if(text, [](char c) {
           return is_letter(c) && kLiveMarks.find(c) == kLiveMarks.npos;
         }) < kLeastLetters;
}

}  // namespace

// The start of a pattern.
struct PatternSplitter::Opening {
  Place place;
  // A reader takes anything before such a header for prose.
  bool is_header = false;
  // It is such prose itself, if a header follows.
  bool may_be_title = false;
  std::size_t offset = 0;  // Within its line.
};

std::size_t PatternSplitter::read(std::span<char> space) {
  while (sent_ == own_ && !current_.ended) scan();
  if (sent_ == own_) {
    const std::size_t size = current_.ending.copy(space.data(), space.size());
    current_.ending.erase(0, size);
    return size;
  }
  const std::size_t size = buffer_.copy(space.data(), std::min(space.size(), own_ - sent_), sent_);
  sent_ += size;
  return size;
}

bool PatternSplitter::has_next() {
  for (current_.ended = false; !current_.next_start; scan()) {
    if (drained_ && scanned_ == buffer_.size()) return false;
    sent_ = own_;
  }
  return true;
}

void PatternSplitter::go_to(std::int64_t number) {
  for (std::int64_t passed = 1; passed < number; ++passed) {
    if (!next())
      throw Error(Failure::kFile, absl::StrCat("the file holds only ", passed,
                                               passed == 1 ? " pattern" : " patterns"));
  }
}

bool PatternSplitter::next() {
  if (!has_next()) return false;
  const std::size_t start = *current_.next_start;
  line_number_ -=
      std::ranges::count(std::string_view{buffer_}.substr(start, scanned_ - start), '\n');
  first_line_ = line_number_;
  sent_ = own_ = comments_ = scanned_ = start;
  current_ = {};
  place_ = Place::kBefore;
  return true;
}

// Takes the lines that are at hand, or else waits for more.
void PatternSplitter::scan() {
  constexpr std::chrono::milliseconds kPause{20};
  const std::size_t start = scanned_;
  while (!current_.next_start && scanned_ < buffer_.size()) {
    const std::string_view rest = std::string_view{buffer_}.substr(scanned_);
    const std::size_t end = rest.find('\n');
    const bool enough = drained_ || rest.size() >= Input::kLookahead ||
                        (place_ == Place::kRle && rest.ends_with('!'));
    if (end == rest.npos && !enough) break;
    take_line(rest.substr(0, end == rest.npos ? end : end + 1));
  }
  if (current_.next_start || scanned_ != start) return;
  if (drained_) return end_at(scanned_);
  if (eager_ && place_ == Place::kAfter && !current_.paused && source_->pauses(kPause)) {
    current_.paused = true;
    return end_at(own_);
  }
  drained_ = !fill();
}

bool PatternSplitter::fill() {
  constexpr std::size_t kChunk = std::size_t{64} << 10;
  const std::size_t done = std::exchange(sent_, 0);
  buffer_.erase(0, done);
  for (std::size_t* offset : {&own_, &comments_, &scanned_}) *offset -= done;
  std::array<char, kChunk> chunk;  // NOLINT(*-member-init)
  const std::size_t size = source_->read(chunk);
  buffer_.append(chunk.data(), size);
  return size != 0;
}

// A very long line comes in pieces. What follows the ! of RLE counts as a line of its own.
void PatternSplitter::take_line(std::string_view line) {
  const char first = line.front();
  const bool plain_data = is_digit(first) || first == '$' || first == '.' || first == 'b' ||
                          first == 'o' || first == '*';
  Line kind = unfinished_line_.value_or(Line::kOwn);
  if (unfinished_line_ ||
      (plain_data && (place_ == Place::kRle || (place_ == Place::kList && !is_letter(first))))) {
    if (place_ == Place::kRle && kind == Line::kOwn) take_rle(line, 0);
  } else {
    kind = take_other(line);
    if (current_.next_start) return;
  }
  scanned_ += line.size();
  line_number_ += line.ends_with('\n') ? 1 : 0;
  unfinished_line_ = line.ends_with('\n') || (line.ends_with('!') && place_ == Place::kAfter)
                         ? std::nullopt
                         : std::optional(kind);
  if (current_.title_bytes) *current_.title_bytes += line.size();
  if (kind == Line::kOwn || place_ == Place::kBefore || scanned_ - own_ > kMostUndecided) {
    if (place_ == Place::kRule && rule_.size() <= limits::kRuleBytes)
      rule_.append(buffer_, own_, scanned_ - own_);
    own_ = scanned_;
  }
  if (kind != Line::kComment || own_ == scanned_) comments_ = scanned_;
}

// Cuts the line off after a !.
PatternSplitter::Line PatternSplitter::take_rle(std::string_view& line, std::size_t from) {
  const std::size_t end = line.find('!', from);
  if (end == line.npos || line.substr(from, end - from).find('#') != line.npos) return Line::kOwn;
  line = line.substr(0, end + 1);
  place_ = Place::kAfter;
  return Line::kOwn;
}

PatternSplitter::Line PatternSplitter::take_other(std::string_view& line) {
  const std::string_view text = bare(line);
  if (const auto opening = opening_in(text)) {
    const bool was_title =
        opening->is_header && current_.title_bytes && *current_.title_bytes < kMostLeadingProse;
    const bool starts = place_ == Place::kBefore ||
                        (place_ == Place::kRule && current_.header.empty()) || was_title;
    if (!starts || current_.paused) {
      end_before(*opening);
      return Line::kProse;
    }
    place_ = opening->place;
    current_.header = text.substr(opening->offset);
    current_.picture = place_ == Place::kPicture;
    current_.title_bytes =
        opening->may_be_title && !current_.named ? std::optional<std::size_t>(0) : std::nullopt;
    return place_ == Place::kRle ? take_rle(line, text.data() - line.data() + opening->offset)
                                 : Line::kOwn;
  }
  if (text.starts_with("@RULE")) {
    if (place_ == Place::kBefore) current_.header.clear();
    place_ = Place::kRule;
    current_.has_rule = true;
    current_.has_table = false;
    own_ = scanned_;
    rule_.clear();
    return Line::kOwn;
  }
  if (text.starts_with("#R ") && place_ == Place::kList) current_.header += text;
  current_.named |= text.starts_with("!Name");
  current_.plaintext |= text.starts_with('!') && place_ == Place::kBefore;
  if (text.starts_with("#L") && place_ == Place::kList) return Line::kOwn;
  if (text.empty() || text.starts_with('#') || (text.starts_with('!') && place_ != Place::kRle))
    return Line::kComment;
  switch (place_) {
    case Place::kRle:
      return take_rle(line, 0);
    case Place::kPicture:
      if (is_like_row(text)) return Line::kOwn;
      // A plaintext file has its words in comments, so there these are damage if more rows follow.
      if (!current_.plaintext) place_ = Place::kAfter;
      break;
    case Place::kList:
      return is_like_row(text) ? Line::kOwn : Line::kProse;
    case Place::kRule:
      current_.has_table |= text.starts_with("@TABLE") || text.starts_with("@TREE");
      return Line::kOwn;
    case Place::kBefore:
      current_.after_prose = true;
      // A reader accepts a header anywhere in a line if it finds no better one.
      current_.prose_has_header |= rle_header_in(text) != text.npos;
      if (current_.prose_has_header && text.find('$') != text.npos)
        return take_rle(line, line.find('$'));
      break;
    case Place::kAfter:
      break;
  }
  return Line::kProse;
}

std::optional<PatternSplitter::Opening> PatternSplitter::opening_in(std::string_view text) const {
  // The description of a rule may show patterns.
  if (text.empty() || (place_ == Place::kRule && !current_.has_table)) return std::nullopt;
  if (is_header_line(text)) return Opening{Place::kRle, rle_header_in(text) == 0};
  if (text.starts_with("[M2]") || text.starts_with("#Life 1.0")) return Opening{Place::kList, true};
  if (text.starts_with("#MCell")) return Opening{Place::kList};
  if (text.starts_with("!Name") && place_ != Place::kBefore && place_ != Place::kRle)
    return Opening{Place::kBefore};
  if ((place_ != Place::kBefore && place_ != Place::kAfter) || text.starts_with('#') ||
      text.starts_with('!'))
    return std::nullopt;

  const std::size_t header = rle_header_in(text);
  if (header != text.npos && text.find("rule", header) != text.npos)
    return Opening{Place::kRle, false, false, header};
  if (starts_like_apgcode(text)) return Opening{Place::kAfter, false, true};
  const bool first = place_ == Place::kBefore;
  // What follows a ! may be a scrap of data, or a word such as "bob!".
  const bool whole = text.find('!') != text.npos || is_rle_data(current_.header);
  if (is_rle_data(text) &&
      (first ? !current_.after_prose : whole && text.find_first_of("$0123456789") != text.npos))
    return Opening{Place::kRle};
  // Old files draw diagrams below their RLE.
  if ((first || current_.picture) && is_picture_row(text) &&
      (!first || text.find_first_of(kLiveMarks) != text.npos))
    return Opening{Place::kPicture, false, true};
  return std::nullopt;
}

void PatternSplitter::end_before(const Opening& opening) {
  // Only a header lets a reader tell the prose before it from cells.
  const bool keeps_prose = opening.is_header && scanned_ - own_ < kMostLeadingProse;
  current_.next_start = keeps_prose ? own_ : comments_;
  end_at(own_);
  // The reader then knows that the data was cut off.
  if (place_ == Place::kRle) current_.ending = "x = 0, y = 0\n";
}

void PatternSplitter::end_at(std::size_t end) {
  own_ = comments_ = end;
  current_.ended = true;
  if (!current_.has_rule && !rule_.empty() &&
      current_.header.find(name_in_rule_file(rule_)) != std::string::npos)
    current_.ending = "\n" + rule_;
}

std::string title_in(std::string_view text) {
  std::string title;
  any_line(text.substr(0, Input::kLookahead), [&](std::string_view line) {
    line = bare(line);
    if (line.starts_with("#N ") || line.starts_with("!Name:"))
      title = without_blanks_around(line.substr(line.starts_with('#') ? 2 : 6));
    return !title.empty();
  });
  return title;
}

}  // namespace hashlife
