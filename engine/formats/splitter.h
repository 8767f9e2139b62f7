#pragma once

#include <optional>
#include <string>

#include "engine/formats/byte_stream.h"

namespace hashlife {

// Cuts a text that may hold many patterns, with prose between them, into the text of each. It reads
// as the current pattern's text alone. It goes only by how lines start, so a damaged pattern ends
// where the next begins. Comments between two patterns go with the second.
class PatternSplitter : public ByteStream {
 public:
  // With `eager`, a pattern on a pipe ends as soon as it is whole and the writer pauses. Otherwise
  // it ends only where another starts, or the text ends.
  explicit PatternSplitter(StreamPointer text, bool eager = false)
      : source_(std::move(text)), eager_(eager) {}

  std::size_t read(std::span<char> space) override;

  // Whether anything like a pattern has been seen in the current text so far.
  [[nodiscard]] bool has_pattern() const { return place_ != Place::kBefore; }
  // These pass over the rest of the current pattern. The first two are false if it was the last.
  bool has_next();
  bool next();
  // From the first pattern to the one of that number. Throws Failure::kFile if there are too few.
  void go_to(std::int64_t number);
  // The line of the whole text on which the current pattern's text starts.
  [[nodiscard]] std::int64_t first_line() const { return first_line_; }

 private:
  // Where the next line lies in relation to the current pattern. Macrocell, Life 1.0x and MCell are
  // lists, which go on until something else starts.
  enum class Place : std::uint8_t { kBefore, kRle, kPicture, kList, kRule, kAfter };
  // What a line is to the current pattern.
  enum class Line : std::uint8_t { kOwn, kComment, kProse };
  struct Opening;

  void scan();
  bool fill();
  void take_line(std::string_view line);
  Line take_rle(std::string_view& line, std::size_t from);
  Line take_other(std::string_view& line);
  [[nodiscard]] std::optional<Opening> opening_in(std::string_view text) const;
  void end_before(const Opening& opening);
  void end_at(std::size_t end);

  StreamPointer source_;
  bool eager_;
  bool drained_ = false;

  // These four are offsets in the buffer, in rising order: what has been read, what is known to be
  // this pattern's, where the comments just before the next line start, and that line.
  std::string buffer_;
  std::size_t sent_ = 0;
  std::size_t own_ = 0;
  std::size_t comments_ = 0;
  std::size_t scanned_ = 0;
  std::int64_t line_number_ = 1;  // At `scanned_`.
  std::optional<Line> unfinished_line_;

  // What is known of the current pattern.
  struct Current {
    bool ended = false;
    bool paused = false;  // It ended at a pause.
    bool named = false;   // By a line that starts !Name.
    std::string ending;   // Text of our own, which is read after the pattern's.
    std::optional<std::size_t> next_start;
    bool plaintext = false;  // It starts with a ! comment.
    bool after_prose = false;
    bool prose_has_header = false;
    bool picture = false;
    // If it may yet prove to be the title of a pattern with a header: the bytes since it started.
    std::optional<std::size_t> title_bytes;
    std::string header;
    bool has_rule = false;
    bool has_table = false;
  } current_;
  Place place_ = Place::kBefore;
  std::int64_t first_line_ = 1;
  // The last @RULE section, which later patterns get too if they name it.
  std::string rule_;
};

// The name that a pattern's text gives it, on a line that starts #N or !Name:.
std::string title_in(std::string_view text);

}  // namespace hashlife
