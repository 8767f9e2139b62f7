#pragma once

#include <memory>

#include "engine/jobs/batch.h"

namespace hashlife {

class PatternSplitter;

// One pattern of a batch, not yet loaded: a file, one of many in a file or a pipe, or a soup.
struct PatternSource {
  // Throws `problem`, if there is one.
  [[nodiscard]] Pattern load(const Universe& universe, const RuleOptions& rules) const;
  // For a run of soups: the one so many after the first.
  [[nodiscard]] PatternSource soup(std::int64_t offset) const;

  // As Universe::load() would take it, and as its records show it.
  std::string path;
  // From a #N line, for one of many.
  std::string name;
  // Its place in the FileList, and among the patterns there. That counts from 1, and is 0 for a
  // file's only pattern.
  std::size_t file = 0;
  std::int64_t number = 0;
  // How far the batch has come once this is finished.
  BatchPosition next;
  // It may stand for a run of so many soups.
  std::int64_t count = 1;

  // If it has been cut out of its file: its text, where that starts, and the folder of the file.
  std::optional<std::string> text;
  std::int64_t first_line = 1;
  std::optional<std::string> folder;
  std::optional<Error> problem;
  // The size and time of its file, from before that was read.
  std::string stamp;
};

// The patterns of one entry of a FileList, one after the other. A damaged one costs the others
// nothing.
class SourceSeries {
 public:
  struct Options {
    // The most soups that one source stands for.
    std::int64_t soups_at_once = 1;
    // Whether even a very large pattern comes with its text.
    bool always_text = false;
  };

  // `files` and `control` must outlive it.
  SourceSeries(const FileList& files, const BatchPosition& from, const Options& options,
               const Control& control);
  ~SourceSeries();

  // Throws only what the Control does.
  std::optional<PatternSource> next();

 private:
  void cut_out(PatternSource& source);

  const FileList* files_;
  BatchPosition position_;
  std::size_t file_;
  Options options_;
  const Control* control_;
  std::string stamp_;
  std::unique_ptr<PatternSplitter> splitter_;
};

// What a batch does with each pattern. The calls are as those of BatchJob.
class SourceJob {
 public:
  virtual ~SourceJob() = default;
  // It must call `load` in place of source.load(), before it posts anything, and let all that this
  // throws pass. A run of soups needs no such call.
  virtual void work(const Universe& universe, const PatternSource& source,
                    absl::FunctionRef<Pattern()> load, BatchJob::Post post) = 0;
  virtual void finish(const PatternSource& source, const std::optional<Error>& failure) = 0;
};

// As run_batch(), but for each pattern in the files.
void run_sources(const FileList& files, const RuleOptions& rules, const BatchPosition& from,
                 const SourceSeries::Options& options, BatchSettings settings, SourceJob& job);

}  // namespace hashlife
