#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>
#include <unordered_set>

#include "engine/jobs/file_list.h"

namespace hashlife {

// Chooses where each pattern of a batch is saved. The subfolders mirror those of the inputs, and
// names that would clash get a number.
class OutputFolder {
 public:
  // `files` must have been listed with `folder` left out, and must outlive this. With no
  // `extension`, RLE and macrocell files keep theirs and the rest get ".rle". Throws
  // Failure::kUsage if an input would be overwritten, and WriteError if the folder cannot be
  // written.
  OutputFolder(const FileList& files, std::filesystem::path folder, std::string extension,
               const Control& control);

  // Throws Failure::kUsage if a pattern would be saved over the file that takes the records.
  void protect_records(const std::string& records, const Control& control) const;

  // `number` is that of PatternSource.
  [[nodiscard]] std::filesystem::path path(std::size_t file, std::int64_t number = 0) const;
  // As path(), but first creates the folders that lead there. Throws WriteError.
  [[nodiscard]] std::string prepare(std::size_t file, std::int64_t number) const;

 private:
  struct Name {
    [[nodiscard]] std::string str() const { return stem + extension; }

    std::string stem;
    std::string extension;
    // Whether the extension is the input's own, so that the name is unchanged.
    bool as_input;
  };

  [[nodiscard]] Name mirrored_name(std::size_t file) const;
  void number_clashes(const Control& control);
  void protect_inputs(const Control& control) const;
  void claim_within_inputs() const;

  const FileList* files_;
  std::filesystem::path folder_;
  std::string extension_;
  std::filesystem::path current_folder_ = std::filesystem::current_path();
  // The names that needed a number, by the index of their file.
  std::map<std::size_t, std::string> numbered_;
  // Hashes of the names that files have. They take less room than names, and a false match would
  // only cost a file a number.
  std::unordered_set<std::size_t> taken_;
};

}  // namespace hashlife
