#include "engine/formats/output_file.h"

#include <absl/strings/str_cat.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <tuple>
#include <utility>

namespace hashlife {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(int error = errno) { throw_system_error(error); }

// A writer holds a lock on its temporary file, so an unlocked one was left by a killed process.
void remove_if_abandoned(const fs::path& temporary) {
  const int descriptor = open(temporary.c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0) return;
  if (flock(descriptor, LOCK_EX | LOCK_NB) == 0) unlink(temporary.c_str());
  close(descriptor);
}

}  // namespace

fs::path rescue_path(fs::path meant) {
  const fs::path packing = meant.extension() == ".gz" ? meant.extension() : "";
  if (!packing.empty()) meant.replace_extension();
  std::error_code unknown;
  for (int number = 1;; ++number) {
    fs::path path =
        meant.parent_path() / absl::StrCat(meant.stem().string(), ".rescued",
                                           number == 1 ? "" : absl::StrCat("-", number),
                                           meant.extension().string(), packing.string());
    if (!fs::exists(fs::symlink_status(path, unknown))) return path;
  }
}

void write_whole(const std::string& path, std::string_view bytes, const Control& control) {
  naming_path_in_errors(path, [&] {
    OutputFile file(path, control);
    file.write(bytes);
    file.commit();
  });
}

void OutputFile::check(const std::string& path) {
  naming_path_in_errors(path, [&] {
    const Control control;
    if (!is_stream(path)) std::ignore = OutputFile(path, control);
    if (is_stream(path) && !is_standard_output(path) && access(path.c_str(), W_OK) != 0) fail();
  });
}

// Once the delegated constructor has finished, the destructor runs even if this body throws.
OutputFile::OutputFile(const std::string& path, const Control& control) : OutputFile(control) {
  if (is_stream(path)) {
    open_stream(path);
  } else {
    open_temporary(path);
  }
}

OutputFile::~OutputFile() {
  if (!temporary_.empty()) unlink(temporary_.c_str());
  if (descriptor_ >= 0) close(descriptor_);
}

void OutputFile::open_stream(const std::string& path) {
  do {
    control_->check();
    descriptor_ = is_standard_output(path) ? fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                           : open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  } while (descriptor_ < 0 && errno == EINTR);
  if (descriptor_ < 0) fail();
}

void OutputFile::open_temporary(const std::string& path) {
  struct stat old {};
  const bool exists = stat(path.c_str(), &old) == 0;
  if (!exists && errno != ENOENT) fail();  // Such as a loop of links.
  if (exists && S_ISDIR(old.st_mode)) fail(EISDIR);
  if (exists &&
      ((old.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 || access(path.c_str(), W_OK) != 0)) {
    throw Error(Failure::kFile, "the file is read-only");
  }

  // mkstemp() would ignore the umask, which cannot be read without changing it.
  const mode_t mode = exists ? old.st_mode & ACCESSPERMS : DEFFILEMODE;
  target_ = resolve_links(path);
  remove_if_abandoned(temporary_name(0));
#ifdef O_TMPFILE
  // Prefer a file with no name, which vanishes if the process is killed. That needs support from
  // the file system, and /proc to give the file a name later.
  descriptor_ = open((target_.parent_path() / ".").c_str(), O_RDWR | O_TMPFILE | O_CLOEXEC, mode);
  if (descriptor_ >= 0 && access(descriptor_path().c_str(), F_OK) != 0)
    close(std::exchange(descriptor_, -1));
#endif
  if (descriptor_ < 0) {
    name_temporary([&](const char* name) {
      return descriptor_ = open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    });
  }
  flock(descriptor_, LOCK_EX | LOCK_NB);
  if (!exists) return;
  // Copy the old file's mode and owner where possible. Failures are ignored: only root may give a
  // file away, some file systems have no owners or modes, and the save matters more.
  fchmod(descriptor_, mode);
  if (fchown(descriptor_, old.st_uid, old.st_gid) != 0)
    std::ignore = fchown(descriptor_, -1, old.st_gid);
}

// A path to the open file that works even while it has no name.
std::string OutputFile::descriptor_path() const {
  return absl::StrCat("/proc/self/fd/", descriptor_);
}

// The name is derived from the target's, so that the next save finds what a killed one has left.
fs::path OutputFile::temporary_name(int number) const {
  const std::size_t hash = std::hash<std::string>()(target_.filename());
  return target_.parent_path() / absl::StrCat(".hashlife-", absl::Hex(hash), "-", number);
}

// Gives the temporary file the first free name, unless it has one. `create` makes a file of that
// name, or returns -1 and sets errno.
void OutputFile::name_temporary(absl::FunctionRef<int(const char*)> create) {
  for (int number = 0; temporary_.empty(); ++number) {
    fs::path name = temporary_name(number);
    remove_if_abandoned(name);
    if (create(name.c_str()) >= 0) {
      temporary_ = std::move(name);
    } else if (errno != EEXIST) {
      fail();
    }
  }
}

int OutputFile::link_as(const char* name) const {
  return linkat(AT_FDCWD, descriptor_path().c_str(), AT_FDCWD, name, AT_SYMLINK_FOLLOW);
}

void OutputFile::commit() {
  if (target_.empty()) {
    if (close(std::exchange(descriptor_, -1)) != 0) fail();
    return;
  }
  if (fsync(descriptor_) != 0 && errno != EINVAL) fail();
  // If the target does not exist, the nameless file can become it directly. A link cannot replace a
  // file, so otherwise it needs a temporary name and a rename.
  if (temporary_.empty() && link_as(target_.c_str()) == 0) return;
  name_temporary([this](const char* name) { return link_as(name); });
  if (std::rename(temporary_.c_str(), target_.c_str()) == 0) return temporary_.clear();
  // A mount point cannot be replaced, and neither can another user's file in a sticky folder.
  // The whole copy first gets a name that no later save removes, in case the overwriting is cut
  // short.
  const fs::path copy = rescue_path(target_);
  if (std::rename(temporary_.c_str(), copy.c_str()) != 0) fail();
  temporary_.clear();
  if (!copy_into_target()) {
    const int error = errno;
    throw Error(
        Failure::kFile,
        absl::StrCat(std::generic_category().message(error), "; it is saved in ", copy.string()),
        error);
  }
  unlink(copy.c_str());
}

// Overwrites the target in place. Disk space is reserved first where the file system allows, so
// that a full disk leaves the old contents intact.
bool OutputFile::copy_into_target() const {
  const int target = open(target_.c_str(), O_WRONLY | O_CLOEXEC);
  if (target < 0) return false;
  const off_t size = lseek(descriptor_, 0, SEEK_END);
  bool copied =
      size == 0 || fallocate(target, FALLOC_FL_KEEP_SIZE, 0, size) == 0 || errno == EOPNOTSUPP;
  for (off_t done = 0; copied && done < size;) {
    copied = sendfile(target, descriptor_, &done, size - done) > 0 || errno == EINTR;
  }
  copied = copied && ftruncate(target, size) == 0 && (fsync(target) == 0 || errno == EINVAL);
  return close(target) == 0 && copied;
}

}  // namespace hashlife
