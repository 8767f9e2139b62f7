#include "engine/formats/output.h"

#include <zlib.h>

#include "engine/core/budget.h"

namespace hashlife {

// Compresses with deflate() and leaves the writing to OutputFile. zlib's own gzwrite() would go on
// waiting for a full pipe after a signal.
class Output::Gzip {
 public:
  Gzip() : packed_(std::make_unique_for_overwrite<Buffer>()) {
    constexpr int kWithGzipHeader = 16;
    constexpr int kMemoryLevel = 8;
    if (deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + kWithGzipHeader, kMemoryLevel,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
      Budget::exhausted();
    }
  }
  ~Gzip() { deflateEnd(&stream_); }

  void write(std::span<char> text, bool last, OutputFile& file) {
    stream_.next_in = reinterpret_cast<Bytef*>(text.data());
    stream_.avail_in = static_cast<uInt>(text.size());
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(packed_->data());
      stream_.avail_out = static_cast<uInt>(packed_->size());
      deflate(&stream_, last ? Z_FINISH : Z_NO_FLUSH);
      file.write({packed_->data(), packed_->size() - stream_.avail_out});
    } while (stream_.avail_out == 0);
  }

 private:
  z_stream stream_{};
  std::unique_ptr<Buffer> packed_;
};

Output::Output(const std::string& path, bool gzip, const Control& control)
    : control_(&control),
      file_(std::in_place, path, control),
      gzip_(gzip ? std::make_unique<Gzip>() : nullptr),
      buffer_(std::make_unique_for_overwrite<Buffer>()) {}

Output::Output(std::string& text, const Control& control)
    : control_(&control), text_(&text), buffer_(std::make_unique_for_overwrite<Buffer>()) {}

Output::~Output() = default;

void Output::write(std::string_view text) {
  while (!text.empty()) {
    const std::size_t count = text.copy(space(), kSpace);
    size_ += count;
    text.remove_prefix(count);
  }
}

void Output::write_lines(std::span<const std::string> lines) {
  for (const std::string& line : lines) {
    write(line);
    write("\n");
  }
}

void Output::flush(bool last) {
  control_->check();
  if (text_ != nullptr) {
    text_->append(buffer_->data(), size_);
  } else if (gzip_) {
    gzip_->write({buffer_->data(), size_}, last, *file_);
  } else {
    file_->write({buffer_->data(), size_});
  }
  size_ = 0;
}

void Output::commit() {
  flush(true);
  if (file_) file_->commit();
}

}  // namespace hashlife
