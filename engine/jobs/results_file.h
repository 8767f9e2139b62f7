#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <istream>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/jobs/file.h"
#include "engine/jobs/file_list.h"
#include "engine/jobs/row.h"

namespace hashlife {

// The records of a batch, in a file that the same request can go on with. The file holds nothing
// but records, so a journal beside it has a line for the request and one for each finished input.
class ResultsFile {
 public:
  // What the batch knows of its inputs, each given by its number.
  struct Inputs {
    // Text that changes if the input might no longer get the records and status that it got, in a
    // journal of that format.
    std::function<std::string(std::size_t file, Status status, int format)> stamp;
    // How each of its records starts, up to the status.
    std::function<std::string(std::size_t file)> opening;
    // For a journal of format 1: whether the input would get this record again.
    std::function<bool(std::size_t file, Status status, const std::string& record)> stands;
  };

  // Keeps the records of the inputs that were finished, and drops those of the others. Throws
  // Failure::kUsage, and changes nothing, if the file holds anything else.
  ResultsFile(const std::string& path, const std::string& request, const FileList& files,
              Inputs inputs, const Control& control);

  // Of the inputs that earlier runs finished, which are the first of the list.
  [[nodiscard]] const std::vector<Status>& kept() const { return kept_; }

  void write(std::string_view text);
  void finish(std::size_t file, Status status);
  void sync();

 private:
  void resume(std::istream& journal, int format, std::string& entries);
  void check_unfinished(std::istream& records) const;
  void count(std::string_view text);
  [[nodiscard]] std::string entry(std::size_t file, Status status, int format) const;
  [[noreturn]] void refuse(const std::string& reason) const;

  const FileList* files_;
  const Control* control_;
  File records_;
  std::optional<File> journal_;
  Inputs inputs_;
  std::vector<Status> kept_;
  std::uint64_t size_ = 0;
  std::uint32_t checksum_ = 0;
};

}  // namespace hashlife
