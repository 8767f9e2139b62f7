#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "engine/core/control.h"

namespace hashlife {

// The text of a file, a window at a time: inflated, decoded, and with every line end as '\n'.
class Input {
 public:
  // Enough for any line that is parsed whole, such as #CXRLE with three of the longest numbers.
  static constexpr std::size_t kLookahead = std::size_t{16} << 10;
  // This many zero bytes follow bytes(), so that parsers may load whole words and test no bounds.
  static constexpr std::size_t kPadding = 8;

  // "-" is standard input.
  Input(const std::string& path, const Control& control);
  struct Text {
    std::string_view text;  // It must outlive the Input.
  };
  Input(Text text, const Control& control);
  ~Input();

  // The bytes that come next: at least kLookahead of them, or all that are left. After a skip(),
  // the next call may refill the buffer, which invalidates earlier views.
  std::string_view bytes() {
    if (end_ - next_ < kLookahead && !drained_) refill();
    return {buffer_->data() + next_, end_ - next_};
  }
  // The rest of the line without its end, cut off at kLookahead bytes.
  std::string_view line() {
    const std::string_view ahead = bytes().substr(0, kLookahead);
    return ahead.substr(0, ahead.find('\n'));
  }
  bool at_end() { return bytes().empty(); }

  void skip(std::size_t count) { next_ += count; }
  void skip_line();
  // Moves past white space and line ends. False at the end of the file.
  bool skip_to_text();

  std::int64_t line_number();
  // Throws "line 4: cause".
  [[noreturn]] void fail(const std::string& cause);

 private:
  class Source;
  using Buffer = std::array<char, std::size_t{256} << 10>;

  void refill();
  std::size_t unify_line_ends(char* text, std::size_t size);

  std::unique_ptr<Source> source_;
  std::unique_ptr<Buffer> buffer_;
  std::size_t next_ = 0;
  std::size_t end_ = 0;
  std::size_t counted_ = 0;  // Line ends have been counted up to this offset in the buffer.
  std::int64_t line_number_ = 1;
  // How many carriage returns ended the last read. They are held back until the next read shows
  // whether a line feed follows.
  std::size_t held_returns_ = 0;
  bool drained_ = false;
};

[[noreturn]] void fail_at(std::int64_t line_number, const std::string& cause);

}  // namespace hashlife
