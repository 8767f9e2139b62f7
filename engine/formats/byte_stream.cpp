#include "engine/formats/byte_stream.h"

#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <iconv.h>
#include <poll.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <system_error>
#include <utility>

#include "engine/core/budget.h"
#include "engine/core/limits.h"

namespace hashlife {
namespace {

[[noreturn]] void fail_with_errno(const char* action, const Control& control) {
  const int code = errno;
  control.check();
  throw Error(Failure::kFile, absl::StrCat(action, ": ", std::generic_category().message(code)),
              code);
}

class FileBytes : public ByteStream {
 public:
  FileBytes(const std::string& path, const Control& control)
      : control_(&control),
        descriptor_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                : open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0) fail_with_errno("cannot open", control);
    may_block_ = lseek(descriptor_, 0, SEEK_CUR) < 0;
  }
  ~FileBytes() override { close(descriptor_); }

  std::size_t read(std::span<char> space) override {
    // No signal may reach this thread, so it does not block for long.
    constexpr std::chrono::milliseconds kControlPoll{50};
    do {
      control_->check();
    } while (pauses(kControlPoll));
    const ssize_t count = ::read(descriptor_, space.data(), space.size());
    if (count < 0) fail_with_errno("cannot read", *control_);
    stored_ += count;
    return static_cast<std::size_t>(count);
  }

  bool pauses(std::chrono::milliseconds time) override {
    pollfd wanted = {descriptor_, POLLIN, 0};
    const int ready = may_block_ ? poll(&wanted, 1, static_cast<int>(time.count())) : 1;
    if (ready < 0) fail_with_errno("cannot read", *control_);
    return ready == 0;
  }

  [[nodiscard]] std::int64_t stored_bytes() const override { return stored_; }

 private:
  const Control* control_;
  int descriptor_;
  bool may_block_ = false;
  std::int64_t stored_ = 0;
};

class TextBytes : public ByteStream {
 public:
  TextBytes(std::string_view text, const Control& control) : control_(&control), text_(text) {}

  std::size_t read(std::span<char> space) override {
    control_->check();
    const std::size_t size = text_.copy(space.data(), space.size());
    text_.remove_prefix(size);
    return size;
  }

 private:
  const Control* control_;
  std::string_view text_;
};

// A stream that changes another's bytes if they start with some mark, and else passes them on.
class Filter : public ByteStream {
 public:
  Filter(StreamPointer source, const Control& control)
      : control_(&control), source_(std::move(source)) {}

  std::size_t read(std::span<char> space) final {
    if (!applies_) {
      while (ahead_.size() < 2 && read_ahead(space)) {
      }
      applies_ = start();
    }
    if (*applies_) return convert(space);
    if (ahead_.empty()) return source_->read(space);
    const std::size_t size = ahead_.copy(space.data(), space.size());
    ahead_.erase(0, size);
    return size;
  }
  bool pauses(std::chrono::milliseconds time) final {
    return ahead_.empty() && source_->pauses(time);
  }
  [[nodiscard]] std::int64_t stored_bytes() const final { return source_->stored_bytes(); }

 protected:
  // Whether `ahead_` starts with the mark.
  virtual bool start() = 0;
  virtual std::size_t convert(std::span<char> space) = 0;

  // False at the end. It uses the reader's space, which must hold nothing yet.
  bool read_ahead(std::span<char> space) {
    const std::size_t size = source_->read(space.first(std::min(space.size(), kMostAhead)));
    ahead_.append(space.data(), size);
    return size != 0;
  }

  // NOLINTBEGIN(readability-identifier-naming): these are private to each kind of stream.
  const Control* control_;
  std::string ahead_;  // Read, but not yet passed on.
                       // NOLINTEND(readability-identifier-naming)

 private:
  static constexpr std::size_t kMostAhead = std::size_t{32} << 10;

  StreamPointer source_;
  std::optional<bool> applies_;
};

class Gunzip : public Filter {
 public:
  using Filter::Filter;
  ~Gunzip() override { inflateEnd(&zlib_); }

 private:
  bool start() override {
    constexpr int kGzipWindowBits = MAX_WBITS + 16;
    if (!ahead_.starts_with(kMark)) return false;
    if (inflateInit2(&zlib_, kGzipWindowBits) != Z_OK) Budget::exhausted();
    return true;
  }

  std::size_t convert(std::span<char> space) override {
    for (;;) {
      control_->check();
      // As for gzip itself, more gzip data may follow, and anything else is padding.
      if (ended_) {
        while (ahead_.size() < kMark.size() && read_ahead(space)) {
        }
        if (!ahead_.starts_with(kMark)) return 0;
        inflateReset(&zlib_);
      }
      zlib_.next_in = static_cast<Bytef*>(static_cast<void*>(ahead_.data()));
      zlib_.avail_in = static_cast<uInt>(ahead_.size());
      zlib_.next_out = static_cast<Bytef*>(static_cast<void*>(space.data()));
      zlib_.avail_out = static_cast<uInt>(space.size());
      const int status = inflate(&zlib_, Z_NO_FLUSH);
      ahead_.erase(0, ahead_.size() - zlib_.avail_in);
      ended_ = status == Z_STREAM_END;
      if (status == Z_MEM_ERROR) Budget::exhausted();
      if (status != Z_OK && status != Z_BUF_ERROR && !ended_)
        throw Error(Failure::kFile, "the gzip data is damaged or fails its checksum");
      if (const std::size_t size = space.size() - zlib_.avail_out) {
        check_inflation("gzip", inflated_ += static_cast<std::int64_t>(size), stored_bytes());
        return size;
      }
      if (!ended_ && !read_ahead(space)) throw Error(Failure::kFile, "the gzip data is truncated");
    }
  }

  static constexpr std::string_view kMark = "\x1f\x8b";

  z_stream zlib_{};
  bool ended_ = false;
  std::int64_t inflated_ = 0;
};

class FromUtf16 : public Filter {
 public:
  using Filter::Filter;

 private:
  struct Close {
    void operator()(iconv_t converter) const { iconv_close(converter); }
  };

  bool start() override {
    if (!ahead_.starts_with("\xff\xfe") && !ahead_.starts_with("\xfe\xff")) return false;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<std::intptr_t>(converter) == -1)
      fail_with_errno("cannot decode UTF-16", *control_);
    converter_.reset(converter);
    return true;
  }

  std::size_t convert(std::span<char> space) override {
    for (bool more = true;; more = read_ahead(space)) {
      char* from = ahead_.data();
      std::size_t from_size = ahead_.size();
      char* to = space.data();
      std::size_t to_size = space.size();
      const bool failed = iconv(converter_.get(), &from, &from_size, &to, &to_size) == SIZE_MAX;
      if (failed && errno != E2BIG && (errno != EINVAL || !more))
        throw Error(Failure::kFile, "the UTF-16 text is damaged or cut short");
      ahead_.erase(0, ahead_.size() - from_size);
      if (to_size != space.size() || !more) return space.size() - to_size;
    }
  }

  std::unique_ptr<void, Close> converter_;
};

// CR CR LF, which comes of converting a file twice, counts as one line end.
class PlainLineEnds : public ByteStream {
 public:
  explicit PlainLineEnds(StreamPointer source) : source_(std::move(source)) {}

  std::size_t read(std::span<char> space) override {
    for (;;) {
      const std::size_t count = source_->read(space.first(space.size() - kMostHeld));
      const std::size_t held = std::exchange(held_returns_, 0);
      if (held == 0 && std::memchr(space.data(), '\r', count) == nullptr) return count;
      std::memmove(space.data() + held, space.data(), count);
      std::fill_n(space.data(), held, '\r');
      std::string_view rest(space.data(), held + count);
      for (; count != 0 && held_returns_ < kMostHeld && rest.ends_with('\r'); rest.remove_suffix(1))
        ++held_returns_;
      std::size_t kept = 0;
      for (; !rest.empty(); rest.remove_prefix(1)) {
        if (rest.front() == '\r' && (rest.starts_with("\r\n") || rest.starts_with("\r\r\n")))
          continue;
        space[kept++] = rest.front() == '\r' ? '\n' : rest.front();
      }
      if (kept != 0 || count == 0) return kept;
    }
  }
  bool pauses(std::chrono::milliseconds time) override { return source_->pauses(time); }

 private:
  static constexpr std::size_t kMostHeld = 2;

  StreamPointer source_;
  // How many carriage returns ended the last read. They are held back until the next read shows
  // whether a line feed follows.
  std::size_t held_returns_ = 0;
};

}  // namespace

StreamPointer file_bytes(const std::string& path, const Control& control) {
  return std::make_unique<FileBytes>(path, control);
}

StreamPointer text_bytes(std::string_view text, const Control& control) {
  return std::make_unique<TextBytes>(text, control);
}

StreamPointer decoded(StreamPointer bytes, const Control& control) {
  return std::make_unique<FromUtf16>(std::make_unique<Gunzip>(std::move(bytes), control), control);
}

StreamPointer with_plain_line_ends(StreamPointer text) {
  return std::make_unique<PlainLineEnds>(std::move(text));
}

void check_inflation(std::string_view kind, std::int64_t inflated, std::int64_t stored) {
  if (inflated <= limits::kFreelyInflatedBytes ||
      (inflated <= limits::kInflatedBytes && inflated / limits::kInflationRatio <= stored))
    return;
  throw Error(
      Failure::kFile,
      absl::StrCat("the ", std::string(kind), " data is beyond the limit: it may inflate to ",
                   limits::kFreelyInflatedBytes >> 30, " GiB, or to ", limits::kInflationRatio,
                   " times its size up to ", limits::kInflatedBytes >> 30, " GiB"));
}

}  // namespace hashlife
