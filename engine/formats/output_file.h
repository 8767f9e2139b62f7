#pragma once

#include <absl/functional/function_ref.h>

#include <filesystem>
#include <string>
#include <string_view>

#include "engine/core/files.h"

namespace hashlife {

// Through an OutputFile. Throws WriteError.
void write_whole(const std::string& path, std::string_view bytes, const Control& control);

// The first of NAME.rescued.EXT, NAME.rescued-2.EXT and so on that is free, for a result that could
// not be written where it was meant to go.
std::filesystem::path rescue_path(std::filesystem::path meant);

// A file that appears whole or not at all. One that may be written but not replaced is overwritten,
// once a whole copy lies beside it. Errors are Failure::kFile and do not name the path.
class OutputFile {
 public:
  // Throws as the constructor would, but opens no stream: a pipe's reader would see its end.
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
  [[nodiscard]] std::string own_name() const;
  [[nodiscard]] std::filesystem::path temporary_name(int number) const;
  void name_temporary(absl::FunctionRef<int(const char*)> create);
  [[nodiscard]] int link_as(const char* name) const;
  [[nodiscard]] bool copy_into_target() const;
  [[noreturn]] void fail_keeping_temporary(int error);

  const Control* control_;
  int descriptor_ = -1;
  std::filesystem::path target_;     // Empty for a stream.
  std::filesystem::path temporary_;  // Empty while the file has no name of ours.
};

}  // namespace hashlife
