#include "engine/jobs/results_file.h"

#include <absl/strings/str_cat.h>
#include <fcntl.h>

#include <fstream>
#include <sstream>

#include "engine/core/checksum.h"
#include "engine/formats/output_file.h"
#include "engine/jobs/stamps.h"

namespace hashlife {
namespace {

constexpr int kAppend = O_RDWR | O_CREAT | O_APPEND;
constexpr int kJournalFormat = 2;
// A journal entry has four hexadecimal fields, each followed by a space or the newline: the size of
// the records so far, the input's status, the checksum of the records so far, and the checksum of
// the input's stamp. One of many patterns in a file adds one of these to its status:
constexpr unsigned kMoreFollow = kStatusCount;
constexpr unsigned kLastOfMany = 2 * kStatusCount;
constexpr std::size_t kEntryBytes = 16 + 1 + 1 + 1 + 8 + 1 + 8 + 1;
constexpr std::size_t kStampBytes = 8 + 1;

// The journal's first line, which identifies the request and the list of files.
std::string heading_for(int format, const std::string& request, const FileList& files) {
  return absl::StrCat("hashlife ", format == 1 ? "0.1.0" : absl::StrCat("journal ", format), " ",
                      request, files_text(files), "\n");
}

// Reads a line and keeps its newline, if it has one. Returns "" at the end of the file.
std::string read_line(std::istream& file) {
  std::string line;
  if (std::getline(file, line) && !file.eof()) line += '\n';
  if (file.bad()) throw Error(Failure::kFile, "cannot read the earlier results", errno);
  return line;
}

// Whether the line starts with `opening`, or is a part of it that was cut short.
bool may_start_with(std::string_view line, std::string_view opening) {
  return line.starts_with(opening) || opening.starts_with(line);
}

}  // namespace

const std::string& regular_path(const std::string& path) {
  if (is_stream(path)) throw Error(Failure::kUsage, "--results takes a regular file, not " + path);
  return path;
}

ResultsFile::ResultsFile(const std::string& path, const std::string& request,
                         const std::string& older_request, const FileList& files, Inputs inputs,
                         const Control& control)
    : files_(&files),
      control_(&control),
      records_(regular_path(path), kAppend, control),
      inputs_(std::move(inputs)) {
  if (!records_.try_lock()) throw WriteError(path, "another batch is writing to it");
  const std::string journal_path = path + ".journal";
  std::ifstream earlier(journal_path);
  const std::string heading = read_line(earlier);
  if (!may_start_with(heading, "hashlife ")) {
    throw Error(Failure::kUsage,
                journal_path + " is no journal of ours; move it, or give --results another name");
  }
  const auto is_of = [&](const std::string& text) {
    return heading == heading_for(1, text, files) ||
           heading == heading_for(kJournalFormat, text, files);
  };
  has_older_fields_ = std::filesystem::file_size(path) != 0 && !is_of(request);
  std::string journal =
      heading_for(kJournalFormat, has_older_fields_ ? older_request : request, files);
  const bool is_current = heading == journal;
  if (std::filesystem::file_size(path) != 0) {
    if (!earlier.is_open()) refuse("has no " + journal_path);
    if (has_older_fields_ && !is_of(older_request)) refuse("is from a different request");
    resume(earlier, is_current ? kJournalFormat : 1, journal);
  }
  // The journal is cut or replaced before the records are truncated. If we are killed in between,
  // the next run drops the same records, since the journal does not list them.
  if (is_current) {
    std::filesystem::resize_file(journal_path, heading.size() + kEntryBytes * kept_.all());
  } else {
    write_whole(journal_path, journal, control);
  }
  journal_.emplace(journal_path, kAppend, control);
  if (std::filesystem::file_size(path) != size_) std::filesystem::resize_file(path, size_);
}

// Finds the inputs that earlier runs finished. If their journal is of an older format, it appends
// an entry in the current one to `entries` for each. Either file may have been cut short anywhere,
// so an input counts only if both its entry and its records are complete.
void ResultsFile::resume(std::istream& journal, int format, std::string& entries) {
  std::ifstream records(records_.path());
  const std::uint64_t available = std::filesystem::file_size(records_.path());
  while (position_.file < files_->size()) {
    control_->check();
    const std::size_t file = position_.file;
    const std::string found = read_line(journal);
    std::uint64_t end = 0;
    unsigned number = 0;
    std::istringstream(found) >> std::hex >> end >> number;
    if (found.size() != kEntryBytes || end <= size_ || end > available ||
        number >= kLastOfMany + kStatusCount)
      break;
    const std::pair before(size_, checksum_);
    const std::string opening_if_ok =
        format == 1 ? inputs_.opening(files_->path(file)) + name_of(Status::kOk) : "";
    std::string last_answer;
    for (std::string line; size_ < end && !(line = read_line(records)).empty(); count(line)) {
      if (format == 1 && line.starts_with(opening_if_ok)) last_answer = line;
    }
    const auto status = static_cast<Status>(number % kStatusCount);
    const std::int64_t pattern = number < kMoreFollow ? 0 : position_.patterns + 1;
    const Input input = {file, pattern,
                         pattern != 0 && number < kLastOfMany ? BatchPosition{file, pattern}
                                                              : BatchPosition{file + 1, 0},
                         status};
    const std::string expected = entry(input, format);
    if (!found.starts_with(expected.substr(0, kEntryBytes - kStampBytes))) refuse("was edited");
    if (found != expected) {
      refuse("is from a different request: " + files_->path(file) +
             " has changed, or the limit that stopped it has, or its saved file has");
    }
    if (!last_answer.empty() && !inputs_.still_holds(file, status, last_answer)) {
      std::tie(size_, checksum_) = before;
      break;
    }
    if (format != kJournalFormat) entries += entry(input, kJournalFormat);
    if (kept_.all() == 0) starts_with_many_ = pattern != 0 && files_->soups(file) == 0;
    kept_.add(status);
    kept_.beyond_files |= pattern != 0;
    position_ = input.next;
  }
  records.clear();
  check_unfinished(records.seekg(static_cast<std::streamoff>(size_)));
}

// What follows the kept records is about to be dropped, so it must be records of the next inputs.
void ResultsFile::check_unfinished(std::istream& records) const {
  std::size_t file = position_.file;
  for (std::string line; !(line = read_line(records)).empty();) {
    // A power cut can leave zeros in place of the last text.
    line.resize(line.find_last_not_of('\0') + 1);
    const auto is_of = [&](std::size_t input) {
      return input < files_->size() && may_be_record_of(input, line);
    };
    if (line.empty() || (size_ == 0 && may_start_with(line, "file,status,error,"))) continue;
    while (file < files_->size() && !is_of(file)) ++file;
    if (!is_of(file)) refuse("was edited: it has a line that is no record of this batch");
  }
}

bool ResultsFile::may_be_record_of(std::size_t file, std::string_view line) const {
  const std::string path = files_->path(file);
  // What the records of all the patterns in it start with. A pattern's name may put quotes before.
  const std::string before_number = files_->soups(file) != 0 ? path : path + "#";
  std::string of_many = inputs_.opening(before_number + "1");
  of_many.erase(std::ranges::mismatch(of_many, inputs_.opening(before_number + "2")).in1,
                of_many.end());
  return may_start_with(line, inputs_.opening(path)) || may_start_with(line, of_many) ||
         may_start_with(line, '"' + of_many);
}

void ResultsFile::write(std::string_view text) {
  records_.write(text);
  count(text);
}

void ResultsFile::finish(const Input& input) { journal_->write(entry(input, kJournalFormat)); }

void ResultsFile::sync() {
  records_.sync();
  journal_->sync();
}

void ResultsFile::count(std::string_view text) {
  size_ += text.size();
  checksum_ = checksum_of(text, checksum_);
}

std::string ResultsFile::entry(const Input& input, int format) const {
  const unsigned among_many = input.next.file == input.file ? kMoreFollow : kLastOfMany;
  const unsigned status =
      static_cast<unsigned>(input.status) + (input.number == 0 ? 0 : among_many);
  return absl::StrCat(absl::Hex(size_, absl::kZeroPad16), " ", absl::Hex(status), " ",
                      checksum_text(checksum_), " ",
                      checksum_text(checksum_of(inputs_.stamp(input, format))), "\n");
}

void ResultsFile::refuse(const std::string& reason) const {
  throw Error(Failure::kUsage,
              records_.path() + " " + reason + "; remove it or give --results another name");
}

}  // namespace hashlife
