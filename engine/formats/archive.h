#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/formats/byte_stream.h"

namespace hashlife {

// The list of what a zip archive holds. Its files go by paths such as "all.zip/guns/a.rle", as if
// it were a folder. Any number of threads may use it at once.
class Archive {
 public:
  // The part of a path that names a zip archive, if the path is one or leads into one.
  static std::optional<std::string> around(const std::string& path);

  // Throws Failure::kFile if it cannot be read, or would inflate beyond the limit.
  Archive(std::string path, const Control& control);

  [[nodiscard]] const std::string& path() const { return path_; }
  // The paths of the files at or below `path`, in the order in which a folder is searched. What
  // macOS adds of its own is left out.
  [[nodiscard]] std::vector<std::string> files_within(const std::string& path) const;
  [[nodiscard]] bool holds(const std::string& path) const { return members_.contains(path); }
  // The path of a file of that name, in `folder` or else anywhere.
  [[nodiscard]] std::optional<std::string> find(const std::string& folder,
                                                const std::string& name) const;

  [[nodiscard]] StreamPointer open(const std::string& path, const Control& control) const;

 private:
  struct Member {
    // As minizip's unz64_file_pos.
    std::uint64_t offset;
    std::uint64_t number;
    std::int64_t stored_bytes;
    std::string problem;  // Why it cannot be read, or empty.
  };

  std::string path_;
  std::map<std::string, Member> members_;  // By their paths.
};

// The text of a file, of a file in a zip archive, or of standard input for "-": inflated, decoded
// and with plain line ends. `archive` saves reading the list again, if the file is in that one.
StreamPointer open_text(const std::string& path, const Control& control,
                        const Archive* archive = nullptr);

}  // namespace hashlife
