#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/control.h"

namespace hashlife {

// The extension that marks a pattern file, such as ".RLE.gz", or nothing.
std::string_view pattern_extension(std::string_view path);

// The files of a batch, in an order that depends only on their names.
class FileList {
 public:
  // A search never enters `left_out`, the folder that results are saved to.
  explicit FileList(const Control& control, std::filesystem::path left_out = {});

  // Adds a file whatever its name, or the pattern files within a folder. What cannot be read is
  // listed too, with its problem. Throws only what the Control does.
  void add(const std::string& path);

  [[nodiscard]] std::size_t size() const { return starts_.size(); }
  [[nodiscard]] std::string path(std::size_t index) const { return &paths_[starts_[index]]; }
  // The error for a path that is already known to be unusable, such as a pipe.
  [[nodiscard]] std::optional<Error> problem(std::size_t index) const;

  // The deepest folder that holds all that was added, as an absolute path.
  [[nodiscard]] const std::filesystem::path& common_folder() const { return common_folder_; }
  // Whether the `left_out` folder lies within a folder that was searched.
  [[nodiscard]] bool met_left_out() const { return met_left_out_; }

 private:
  struct Search;

  void search(const std::string& folder, Search& state);
  void add_file(const std::string& path, std::filesystem::file_status status);
  void append(const std::string& path);
  void widen_common_folder(const std::filesystem::path& folder);

  const Control* control_;
  std::filesystem::path left_out_;
  bool met_left_out_ = false;
  std::filesystem::path common_folder_;
  // All the paths, with a NUL after each. This takes a third of the memory of separate strings.
  std::string paths_;
  std::vector<std::size_t> starts_;
  std::map<std::size_t, std::string> problems_;
};

}  // namespace hashlife
