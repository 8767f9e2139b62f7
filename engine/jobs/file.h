#pragma once

#include <sys/types.h>

#include <string>
#include <string_view>

#include "engine/core/files.h"

namespace hashlife {

// An open, unbuffered file. Errors are Failure::kFile and name the file. If a signal interrupts a
// blocked call and the Control says to stop, the Control's error is thrown instead.
class File {
 public:
  // `flags` are those of open(). "-" is standard input.
  File(std::string path, int flags, const Control& control);
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File();

  [[nodiscard]] const std::string& path() const { return path_; }

  std::string read_all();
  void write(std::string_view text);

  // Replaces all that it holds. It must have been opened to append.
  void rewrite(std::string_view text);

  void sync();
  // False if another process holds the lock.
  bool try_lock();

 private:
  [[noreturn]] void fail(const char* action) const;

  std::string path_;
  const Control* control_;
  int descriptor_;
};

}  // namespace hashlife
