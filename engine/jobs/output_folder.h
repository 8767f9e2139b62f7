#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <string>

#include "engine/jobs/file_list.h"

namespace hashlife {

// Gives each file of a batch a name of its own in a folder that mirrors those of the inputs.
class OutputFolder {
 public:
  // `files` has left `folder` out, and must outlive this. With no `extension`, RLE and macrocell
  // files keep theirs and the rest get ".rle". Throws Failure::kUsage if an input would be
  // overwritten, and WriteError if the folder cannot be written.
  OutputFolder(const FileList& files, std::filesystem::path folder, std::string extension,
               const Control& control);

  // Throws Failure::kUsage if a pattern would be saved over that file.
  void protect_records(const std::string& records, const Control& control) const;

  [[nodiscard]] std::filesystem::path path(std::size_t file) const;
  // The same, once it has made the folders that lead there. Throws WriteError.
  [[nodiscard]] std::string prepare(std::size_t file) const;

 private:
  struct Name {
    [[nodiscard]] std::string str() const { return stem + extension; }

    std::string stem;
    std::string extension;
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
  std::map<std::size_t, std::string> numbered_;
};

}  // namespace hashlife
