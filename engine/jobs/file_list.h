#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/control.h"

namespace hashlife {

// The extension that marks a pattern file, such as ".RLE.gz", or nothing.
std::string_view pattern_extension(std::string_view path);

class Archive;

// How far a batch has come: the first file that is not finished, and how many of its patterns are.
struct BatchPosition {
  std::size_t file = 0;
  std::int64_t patterns = 0;
};

// The files of a batch, in an order that depends only on their names.
class FileList {
 public:
  // A search never enters `left_out`, the folder that results are saved to.
  explicit FileList(const Control& control, std::filesystem::path left_out = {});

  // Adds a file whatever its name, or the pattern files within a folder or a zip archive. What
  // cannot be read is listed too, with its problem. Throws only what the Control does.
  void add(const std::string& path);
  // Adds standard input, as "-".
  void add_standard_input();
  // Adds the soups SEED0, SEED1 and so on. They count as one file, whose path is theirs without the
  // number, and which must be the last. Throws Failure::kUsage for an unknown symmetry.
  void add_soups(const std::string& seed, const std::string& symmetry, std::int64_t count);

  [[nodiscard]] std::size_t size() const { return starts_.size(); }
  [[nodiscard]] std::string path(std::size_t index) const { return &paths_[starts_[index]]; }
  // The error for a path that is already known to be unusable, such as a pipe.
  [[nodiscard]] std::optional<Error> problem(std::size_t index) const;

  // Whether it can be read only once.
  [[nodiscard]] bool is_pipe(std::size_t index) const { return pipes_.contains(index); }
  // 0 unless it stands for soups.
  [[nodiscard]] std::int64_t soups(std::size_t index) const {
    return index + 1 == size() ? soups_ : 0;
  }
  // Null unless it is in a zip archive.
  [[nodiscard]] const Archive* archive(std::size_t index) const;
  // The file on the disk that holds it.
  [[nodiscard]] std::string stored_path(std::size_t index) const;
  // The patterns from there on, with each file counted as one.
  [[nodiscard]] std::int64_t patterns_from(const BatchPosition& position) const;

  // The deepest folder that holds all that was added, as an absolute path.
  [[nodiscard]] const std::filesystem::path& common_folder() const { return common_folder_; }
  // Whether the `left_out` folder lies within a folder that was searched.
  [[nodiscard]] bool met_left_out() const { return met_left_out_; }

 private:
  struct Search;

  void search(const std::string& folder, Search& state);
  void add_from_archive(const std::string& zip, const std::string& path);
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
  std::set<std::size_t> pipes_;
  std::int64_t soups_ = 0;
  std::map<std::size_t, std::shared_ptr<const Archive>>
      archives_;  // By the index of each file in one.
  std::shared_ptr<const Archive> last_archive_;
};

}  // namespace hashlife
