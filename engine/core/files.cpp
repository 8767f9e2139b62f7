#include "engine/core/files.h"

#include <unistd.h>

namespace hashlife {

namespace fs = std::filesystem;

bool is_standard_output(const std::string& path) { return path == "-" || path == "/dev/stdout"; }

fs::path resolve_links(fs::path path) {
  std::error_code not_a_link;
  for (;;) {
    const fs::path next = fs::read_symlink(path, not_a_link);
    if (not_a_link) return path;
    path = path.parent_path() / next;
  }
}

void naming_path_in_errors(const std::string& path, absl::FunctionRef<void()> action) {
  try {
    action();
  } catch (const Error& error) {
    if (error.failure() != Failure::kFile) throw;
    throw WriteError(path == "-" ? "standard output" : path, error.what(), error.system_code());
  }
}

bool is_same_file(const std::string& one, const std::string& other) {
  std::error_code unknown;
  if (fs::equivalent(one, other, unknown)) return true;
  // Two files that do not exist yet are the same if they would get the same name in the same
  // folder. This test also rules out a loop of links, which resolve_links() would follow for ever.
  if (fs::status(one, unknown).type() != fs::file_type::not_found ||
      fs::status(other, unknown).type() != fs::file_type::not_found)
    return false;
  const fs::path first = resolve_links(one);
  const fs::path second = resolve_links(other);
  const auto folder = [&](const fs::path& path) {
    return fs::weakly_canonical(fs::absolute(path, unknown).parent_path(), unknown);
  };
  return first.filename() == second.filename() && folder(first) == folder(second);
}

bool is_stream(const std::string& path) {
  std::error_code missing;
  // Paths such as /dev/fd/3 are recognised by name, because they may lead to a regular file that
  // the shell holds open and that must not be replaced.
  return is_standard_output(path) || path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
         path.starts_with("/proc/self/fd/") || fs::is_other(path, missing);
}

void throw_system_error(int code) {
  throw Error(Failure::kFile, std::generic_category().message(code), code);
}

void write_all(int descriptor, std::string_view bytes, const Control& control) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) throw_system_error(errno);
    if (written > 0) bytes.remove_prefix(written);
    if (!bytes.empty()) control.check();
  }
}

}  // namespace hashlife
