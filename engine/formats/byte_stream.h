#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "engine/core/control.h"

namespace hashlife {

// Bytes that are read once, from first to last. Errors are Failure::kFile and do not name the file.
class ByteStream {
 public:
  ByteStream() = default;
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;
  virtual ~ByteStream() = default;

  // Returns what there is as soon as there is any, and 0 only at the end. The space must be some
  // kilobytes.
  virtual std::size_t read(std::span<char> space) = 0;
  // Whether a pipe's writer sends nothing for that long.
  virtual bool pauses(std::chrono::milliseconds /*time*/) { return false; }
  // How much room what has been read took in its file. The limit on inflating depends on it.
  [[nodiscard]] virtual std::int64_t stored_bytes() const { return 0; }
};
using StreamPointer = std::unique_ptr<ByteStream>;

// "-" is standard input.
StreamPointer file_bytes(const std::string& path, const Control& control);
// The text must outlive the stream.
StreamPointer text_bytes(std::string_view text, const Control& control);

// Inflates the bytes if they are gzipped, and converts them to UTF-8 if a byte order mark says that
// they are UTF-16.
StreamPointer decoded(StreamPointer bytes, const Control& control);
// Turns every line end into '\n'.
StreamPointer with_plain_line_ends(StreamPointer text);

// Throws if that is too much to get out of so few bytes. `kind` is "gzip" or "zip".
void check_inflation(std::string_view kind, std::int64_t inflated, std::int64_t stored);

}  // namespace hashlife
