#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "engine/formats/byte_stream.h"

namespace hashlife {

// The text of a file, a window at a time.
class Input {
 public:
  // Enough for any line that is parsed whole, such as #CXRLE with three of the longest numbers.
  static constexpr std::size_t kLookahead = std::size_t{16} << 10;
  // This many zero bytes follow bytes(), so that parsers may load whole words and test no bounds.
  static constexpr std::size_t kPadding = 8;

  // The stream must have plain line ends, and outlive the Input.
  explicit Input(ByteStream& text, std::int64_t first_line = 1);
  explicit Input(StreamPointer text);
  struct Text {
    std::string_view text;  // It must outlive the Input.
  };
  Input(Text text, const Control& control)
      : Input(with_plain_line_ends(text_bytes(text.text, control))) {}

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
  using Buffer = std::array<char, std::size_t{256} << 10>;

  void refill();

  ByteStream* source_;
  StreamPointer owned_source_;
  std::unique_ptr<Buffer> buffer_ = std::make_unique_for_overwrite<Buffer>();
  std::size_t next_ = 0;
  std::size_t end_ = 0;
  std::size_t counted_ = 0;  // Line ends have been counted up to this offset in the buffer.
  std::int64_t line_number_;

  bool drained_ = false;
};

[[noreturn]] void fail_at(std::int64_t line_number, const std::string& cause);

}  // namespace hashlife
