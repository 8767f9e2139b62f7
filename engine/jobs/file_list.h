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
  // Why that path is not worth opening.
  [[nodiscard]] std::optional<Error> problem(std::size_t index) const;

  // The deepest folder that holds all that was added, as an absolute path.
  [[nodiscard]] const std::filesystem::path& common_folder() const { return common_folder_; }
  // Whether that folder lies within one that was searched.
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
  // One string, with a NUL after each path, takes a third of the memory of a string for each.
  std::string paths_;
  std::vector<std::size_t> starts_;
  std::map<std::size_t, std::string> problems_;
};

}  // namespace hashlife
