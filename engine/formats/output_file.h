#pragma once

#include <absl/functional/function_ref.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "engine/core/files.h"

namespace hashlife {

// Writes a whole file through an OutputFile. Throws WriteError.
void write_whole(const std::string& path, std::string_view bytes, const Control& control);

// The first of NAME.rescued.EXT, NAME.rescued-2.EXT and so on that is free, for a result that could
// not be written where it was meant to go.
std::filesystem::path rescue_path(std::filesystem::path meant);

// A file that appears whole or not at all: the bytes go to a temporary file, which commit() puts in
// the target's place. If the target can be written but not replaced, commit() copies the finished
// temporary file into it instead. A stream, such as a pipe, is written directly. Errors are
// Failure::kFile and do not name the path.
class OutputFile {
 public:
  // Throws if the path cannot be written. It does not open a stream, since closing that again would
  // tell a pipe's reader that the data has ended.
  static void check(const std::string& path);

  OutputFile(const std::string& path, const Control& control);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view bytes) const { write_all(descriptor_, bytes, *control_); }
  void commit();

 private:
  explicit OutputFile(const Control& control) : control_(&control) {}
  void open_stream(const std::string& path);
  void open_temporary(const std::string& path);
  [[nodiscard]] std::string descriptor_path() const;
  [[nodiscard]] std::filesystem::path temporary_name(int number) const;
  void name_temporary(absl::FunctionRef<int(const char*)> create);
  [[nodiscard]] int link_as(const char* name) const;
  [[nodiscard]] bool copy_into_target() const;

  const Control* control_;
  int descriptor_ = -1;
  std::filesystem::path target_;     // Empty for a stream.
  std::filesystem::path temporary_;  // Empty unless there is a named temporary file to remove.
};

}  // namespace hashlife
