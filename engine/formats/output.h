#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "engine/core/control.h"
#include "engine/formats/output_file.h"

namespace hashlife {

// Buffered text on its way to an OutputFile, perhaps through gzip.
class Output {
 public:
  static constexpr std::size_t kSpace = 256;

  Output(const std::string& path, bool gzip, const Control& control);
  // Appends to a string instead of writing a file.
  Output(std::string& text, const Control& control);
  ~Output();

  // Room for kSpace bytes, for writers that format in place and then call filled_to().
  char* space() {
    if (size_ + kSpace > buffer_->size()) flush(false);
    return buffer_->data() + size_;
  }
  void filled_to(const char* end) { size_ = static_cast<std::size_t>(end - buffer_->data()); }

  void write(std::string_view text);
  void write_lines(std::span<const std::string> lines);

  // Finishes the output. If this is never called, the file is not created or changed.
  void commit();

 private:
  class Gzip;
  using Buffer = std::array<char, std::size_t{64} << 10>;

  void flush(bool last);

  const Control* control_;
  std::optional<OutputFile> file_;
  std::string* text_ = nullptr;
  std::unique_ptr<Gzip> gzip_;
  std::unique_ptr<Buffer> buffer_;
  std::size_t size_ = 0;
};

}  // namespace hashlife
