#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <istream>
#include <optional>
#include <string>
#include <string_view>

#include "engine/jobs/file.h"
#include "engine/jobs/file_list.h"
#include "engine/jobs/row.h"

namespace hashlife {

// Returns the path, or throws Failure::kUsage if it names a stream.
const std::string& regular_path(const std::string& path);

// The file that holds a batch's records, from which an interrupted batch can resume. It holds
// nothing but records, so that other programs can read it. A journal beside it has one line that
// describes the request, and then one line, an entry, for each finished input.
class ResultsFile {
 public:
  // An input: a file, or one of the patterns in it. See PatternSource.
  struct Input {
    std::size_t file;
    std::int64_t number;
    BatchPosition next;
    Status status;
  };

  // Questions that the batch answers about its inputs. `file` is an index into the FileList.
  struct Inputs {
    // Returns the input's stamp: text that changes whenever a new run might give the input other
    // records or another status. `format` is that of the journal.
    std::function<std::string(const Input& input, int format)> stamp;
    // Returns the text with which each record of that path starts, up to the status.
    std::function<std::string(const std::string& path)> opening;
    // For a journal of format 1: whether the input would get this record again.
    std::function<bool(std::size_t file, Status status, const std::string& record)> still_holds;
  };

  // Opens or creates the file. Keeps the records of the inputs that earlier runs finished, and
  // drops those of the others. Throws Failure::kUsage, and changes nothing, if the file was edited
  // or comes from another request. `older_request` is how a version with fewer fields described
  // this one.
  ResultsFile(const std::string& path, const std::string& request, const std::string& older_request,
              const FileList& files, Inputs inputs, const Control& control);

  // The inputs that earlier runs finished. Those are always the first in the list.
  [[nodiscard]] const Tally& kept() const { return kept_; }
  [[nodiscard]] const BatchPosition& position() const { return position_; }
  // Whether the first of them was one of many in its file.
  [[nodiscard]] bool starts_with_many() const { return starts_with_many_; }

  // Whether it was begun by such a version, whose fields the rest of its records must keep to.
  [[nodiscard]] bool has_older_fields() const { return has_older_fields_; }

  void write(std::string_view text);
  // Notes in the journal that all of this input's records have been written.
  void finish(const Input& input);
  void sync();

 private:
  void resume(std::istream& journal, int format, std::string& entries);
  [[nodiscard]] bool may_be_record_of(std::size_t file, std::string_view line) const;
  void check_unfinished(std::istream& records) const;
  void count(std::string_view text);
  [[nodiscard]] std::string entry(const Input& input, int format) const;
  [[noreturn]] void refuse(const std::string& reason) const;

  const FileList* files_;
  const Control* control_;
  File records_;
  std::optional<File> journal_;
  Inputs inputs_;
  Tally kept_;
  BatchPosition position_;
  bool starts_with_many_ = false;
  bool has_older_fields_ = false;
  // The size and the checksum of all the records so far.
  std::uint64_t size_ = 0;
  std::uint32_t checksum_ = 0;
};

}  // namespace hashlife
