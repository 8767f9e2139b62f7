#include "engine/formats/input.h"

#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <iconv.h>
#include <unistd.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <span>
#include <system_error>
#include <utility>

#include "engine/core/budget.h"
#include "engine/core/limits.h"
#include "engine/formats/text.h"

namespace hashlife {

// Supplies a file's bytes, inflated if they are gzipped, and converted to UTF-8 if a byte order
// mark says that they are UTF-16.
class Input::Source {
 public:
  Source(const std::string& path, const Control& control) : control_(&control) {
    const int descriptor = path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                       : open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) fail_with_errno("cannot open");
    file_.reset(gzdopen(descriptor, "rb"));
    if (!file_) {
      close(descriptor);
      Budget::exhausted();
    }
    gzbuffer(file_.get(), kChunk);
    read_ahead(2);
    if (ahead_ == "\xff\xfe" || ahead_ == "\xfe\xff") {
      iconv_t converter = iconv_open("UTF-8", "UTF-16");
      if (reinterpret_cast<std::intptr_t>(converter) == -1) fail_with_errno("cannot decode UTF-16");
      utf16_.reset(converter);
    }
  }

  Source(Text text, const Control& control) : control_(&control), text_(text.text) {}

  // Returns 0 only at the end.
  std::size_t read(std::span<char> space) {
    if (utf16_) return decode(space);
    const std::size_t first = std::exchange(ahead_, {}).copy(space.data(), space.size());
    return first + inflate(space.subspan(first));
  }

 private:
  static constexpr unsigned kChunk = 32U << 10;

  struct Close {
    void operator()(gzFile file) const { gzclose(file); }
    void operator()(iconv_t converter) const { iconv_close(converter); }
  };

  // An interrupted gzread() has lost bytes, so it is never tried again.
  [[noreturn]] void fail_with_errno(const char* action) const {
    const int code = errno;
    control_->check();
    throw Error(Failure::kFile, absl::StrCat(action, ": ", std::generic_category().message(code)),
                code);
  }

  std::size_t inflate(std::span<char> space) {
    control_->check();
    if (!file_) {
      const std::size_t size = text_.copy(space.data(), space.size());
      text_.remove_prefix(size);
      return size;
    }
    check_inflation();
    const int count = gzread(file_.get(), space.data(), static_cast<unsigned>(space.size()));
    int status = Z_OK;
    gzerror(file_.get(), &status);
    if (status == Z_OK) return static_cast<std::size_t>(count);
    if (status == Z_ERRNO) fail_with_errno("cannot read");
    if (status == Z_MEM_ERROR) Budget::exhausted();
    throw Error(Failure::kFile, status == Z_BUF_ERROR
                                    ? "the gzip data is truncated"
                                    : "the gzip data is damaged or fails its checksum");
  }

  // Refuses gzip data that inflates beyond the limits. A pipe does not tell how many bytes have
  // been read from it, so there only the absolute limit applies, not the ratio.
  void check_inflation() {
    const std::int64_t inflated = gztell(file_.get());
    if (inflated <= limits::kFreelyInflatedBytes || gzdirect(file_.get()) != 0) return;
    const std::int64_t taken = gzoffset(file_.get());
    if (inflated > limits::kInflatedBytes ||
        (taken > 0 && inflated / taken > limits::kInflationRatio)) {
      throw Error(
          Failure::kFile,
          absl::StrCat("the gzip data is beyond the limit: it may inflate to ",
                       limits::kFreelyInflatedBytes >> 30, " GiB, or to ", limits::kInflationRatio,
                       " times its size up to ", limits::kInflatedBytes >> 30, " GiB"));
    }
  }

  bool read_ahead(std::size_t count) {
    const std::size_t before = ahead_.size();
    ahead_.resize(before + count);
    ahead_.resize(before + inflate(std::span(ahead_).subspan(before)));
    return ahead_.size() > before;
  }

  // `space` has room for a whole chunk, so iconv() leaves at most a part of one character.
  std::size_t decode(std::span<char> space) {
    const bool more = read_ahead(kChunk);
    char* from = ahead_.data();
    std::size_t from_size = ahead_.size();
    char* to = space.data();
    std::size_t to_size = space.size();
    const bool failed = iconv(utf16_.get(), &from, &from_size, &to, &to_size) == SIZE_MAX;
    if (failed && (errno != EINVAL || !more)) {
      throw Error(Failure::kFile, "the UTF-16 text is damaged or cut short");
    }
    ahead_.erase(0, ahead_.size() - from_size);
    return to_size == space.size() && more ? decode(space) : space.size() - to_size;
  }

  const Control* control_;
  std::string_view text_;  // The text still to be read, if the source is not a file.
  std::unique_ptr<gzFile_s, Close> file_;
  std::unique_ptr<void, Close> utf16_;
  std::string ahead_;  // Read, but not yet passed on.
};

Input::Input(const std::string& path, const Control& control)
    : source_(std::make_unique<Source>(path, control)),
      buffer_(std::make_unique_for_overwrite<Buffer>()) {}

Input::Input(Text text, const Control& control)
    : source_(std::make_unique<Source>(text, control)),
      buffer_(std::make_unique_for_overwrite<Buffer>()) {}

Input::~Input() = default;

void Input::refill() {
  line_number();
  char* start = buffer_->data();
  std::memmove(start, start + next_, end_ - next_);
  end_ -= next_;
  next_ = counted_ = 0;
  while (end_ < kLookahead && !drained_) {
    const std::size_t held = std::exchange(held_returns_, 0);
    char* const fresh = std::fill_n(start + end_, held, '\r');
    const std::size_t count = source_->read({fresh, buffer_->size() - kPadding - end_ - held});
    drained_ = count == 0;
    end_ += unify_line_ends(start + end_, held + count);
  }
  std::fill_n(start + end_, kPadding, '\0');
}

// Turns each line end into '\n' in place, and returns the new size. CR CR LF, which comes of
// converting a file twice, counts as one line end.
std::size_t Input::unify_line_ends(char* text, std::size_t size) {
  if (std::memchr(text, '\r', size) == nullptr) return size;
  for (; !drained_ && held_returns_ < 2 && size > 0 && text[size - 1] == '\r'; --size)
    ++held_returns_;
  std::size_t kept = 0;
  for (std::string_view rest(text, size); !rest.empty(); rest.remove_prefix(1)) {
    if (rest.front() == '\r' && (rest.starts_with("\r\n") || rest.starts_with("\r\r\n"))) continue;
    text[kept++] = rest.front() == '\r' ? '\n' : rest.front();
  }
  return kept;
}

void Input::skip_line() {
  while (!line().empty()) skip(line().size());
  if (!at_end()) skip(1);
}

bool Input::skip_to_text() {
  while (const std::size_t count = blank_size(bytes())) skip(count);
  return !at_end();
}

std::int64_t Input::line_number() {
  // A 32-bit sum vectorises far better than the 64-bit one in std::count.
  std::uint32_t line_ends = 0;
  for (const char c : std::string_view(buffer_->data() + counted_, next_ - counted_)) {
    line_ends += c == '\n' ? 1 : 0;
  }
  counted_ = next_;
  return line_number_ += line_ends;
}

void Input::fail(const std::string& cause) { fail_at(line_number(), cause); }

void fail_at(std::int64_t line_number, const std::string& cause) {
  throw Error(Failure::kFile, absl::StrCat("line ", line_number, ": ", cause));
}

}  // namespace hashlife
