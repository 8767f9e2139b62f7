#include "engine/jobs/file.h"

#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

namespace hashlife {

File::File(std::string path, int flags, const Control& control)
    : path_(std::move(path)),
      control_(&control),
      descriptor_(path_ == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                               : open(path_.c_str(), flags | O_CLOEXEC, DEFFILEMODE)) {
  if (descriptor_ < 0) fail("open");
}

File::~File() { close(descriptor_); }

std::string File::read_all() {
  std::string text;
  std::array<char, 16384> chunk;
  for (;;) {
    control_->check();
    const ssize_t count = ::read(descriptor_, chunk.data(), chunk.size());
    if (count == 0) break;
    if (count < 0) fail("read");
    text.append(chunk.data(), count);
  }
  return text;
}

void File::write(std::string_view text) {
  naming_path_in_errors(path_, [&] { write_all(descriptor_, text, *control_); });
}

void File::rewrite(std::string_view text) {
  if (ftruncate(descriptor_, 0) != 0) fail("write");
  write(text);
  sync();
}

void File::sync() {
  if (fsync(descriptor_) != 0 && errno != EINVAL) fail("write");
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the open file.
bool File::try_lock() {
  // A file system without locks is no reason to refuse the work.
  return flock(descriptor_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void File::fail(const char* action) const {
  const std::string cause = std::generic_category().message(errno);
  control_->check();
  throw Error(Failure::kFile, absl::StrCat("cannot ", action, " ", path_, ": ", cause));
}

}  // namespace hashlife
