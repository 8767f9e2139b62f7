#include "engine/jobs/report.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <fcntl.h>

#include "engine/core/printable.h"
#include "engine/jobs/output_folder.h"
#include "engine/jobs/results_file.h"
#include "engine/jobs/stamps.h"

namespace hashlife {
namespace {

// Adds the paths in a list, which has one on each line, or NULs between them as `find -print0`
// writes.
void add_listed(FileList& files, const std::string& list_path, const Control& control) {
  const std::string list = File(list_path, O_RDONLY, control).read_all();
  const char separator = list.find('\0') == std::string::npos ? '\n' : '\0';
  for (absl::string_view path : absl::StrSplit(list, separator)) {
    if (separator == '\n') absl::ConsumeSuffix(&path, "\r");
    if (!path.empty()) files.add({path.begin(), path.end()});
  }
}

Generations generations_of(const ReportRequest& request) {
  if (const auto* batch = std::get_if<PopulationQuery>(&request.query))
    return Generations(batch->generations);
  const auto& until = std::get<AnalysisQuery>(request.query).until;
  Generations one = until ? Generations({*until}) : Generations();
  if (one.span() != 0) throw Error(Failure::kUsage, "analyze takes one generation to look on to");
  return one;
}

// Answers the query for each file, and sends the rows to the results file or to standard output.
class ReportJob : public BatchJob {
 public:
  ReportJob(const ReportRequest& request, const FileList& files, const BatchSettings& settings,
            const ReportOutput& output)
      : request_(request),
        files_(files),
        settings_(settings),
        output_(output),
        generations_(generations_of(request)) {
    const Control& control = *settings.engine.control;
    const std::string text = request_text(request, files);
    if (const auto* batch = std::get_if<PopulationQuery>(&request.query);
        batch != nullptr && batch->output_folder) {
      folder_.emplace(files, *batch->output_folder, batch->output_extension, control);
      folder_->protect_records(request.results_path.value_or("/dev/stdout"), control);
    }
    if (!request.results_path) return;
    results_.emplace(
        *request.results_path,
        printable(text + rule_files_text(request.rules, files, control)) + " " + output.format,
        files,
        ResultsFile::Inputs{std::bind_front(&ReportJob::stamp, this),
                            std::bind_front(&ReportJob::opening, this),
                            std::bind_front(&ReportJob::still_holds, this)},
        control);
  }

  void run() {
    const std::vector<Status> kept = results_ ? results_->kept() : std::vector<Status>();
    settings_.first_file = kept.size();
    first_row_ = kept.empty();
    output_.started(kept);
    run_batch(files_, settings_, *this);
    if (results_) results_->sync();
  }

  void work(const Universe& universe, std::size_t file, Post post) override {
    const std::string path = files_.path(file);
    const auto report = [&](Row row) { post([this, row = std::move(row)] { print(row); }); };
    // An input that is edited while it runs must not pass for the one that was answered.
    if (results_) post([this, stamp = size_and_time(path)] { input_when_loaded_ = stamp; });
    if (const auto* query = std::get_if<AnalysisQuery>(&request_.query)) {
      const Pattern pattern = universe.load(path, request_.rules);
      const Analysis found = pattern.analyze(
          query->until ? generations_.from(pattern.generation()).next() : std::nullopt);
      Row row = row_of(path, fields_of(found));
      row.analysis = found;
      return report(std::move(row));
    }
    Request one = {path, request_.rules, generations_};
    if (folder_) one.save_path = folder_->prepare(file);
    evaluate(universe, one, [&](const Record& record) { report(row_of(path, fields_of(record))); });
  }

  void finish(std::size_t file, const std::optional<Error>& failure) override {
    if (failure) {
      // A full disk is no fault of the file, so it ends the batch instead of becoming a record that
      // is kept.
      if (failure->system_code() == ENOSPC || failure->system_code() == EDQUOT)
        throw Error(*failure);
      const bool analysis = std::holds_alternative<AnalysisQuery>(request_.query);
      print(row_of(files_.path(file), *failure,
                   analysis ? fields_of(Analysis()) : fields_of(Record())));
    }
    const Status status = failure ? status_of(*failure) : Status::kOk;
    if (results_) results_->finish(file, status);
    input_when_loaded_.reset();
    output_.finished_file(status);
  }

 private:
  void print(const Row& row) {
    const std::string lines = output_.lines_of(row, std::exchange(first_row_, false));
    results_ ? results_->write(lines) : output_.print(lines);
  }

  // The path where this input's pattern was saved, or "" if it was not.
  [[nodiscard]] std::string saved_file(std::size_t file, Status status) const {
    return folder_ && status == Status::kOk ? folder_->path(file) : "";
  }

  // See ResultsFile::Inputs::stamp. A time or memory limit is stamped only on the files that it
  // stopped, so a batch in which it stopped none can resume under another limit.
  [[nodiscard]] std::string stamp(std::size_t file, Status status, int journal_format) const {
    std::string text = input_when_loaded_.value_or(size_and_time(files_.path(file)));
    if (status == Status::kTimeout && settings_.timeout)
      absl::StrAppend(&text, " ", settings_.timeout->count());
    if (status == Status::kMemory && request_.memory_cap)
      absl::StrAppend(&text, " ", *request_.memory_cap);
    const std::string saved = saved_file(file, status);
    return saved.empty() || journal_format == 1 ? text : text + " " + size_and_time(saved);
  }

  // Formats a row with no answer and cuts it off before the status, which works for any format.
  [[nodiscard]] std::string opening(std::size_t file) const {
    const std::string line = output_.lines_of(row_of(files_.path(file), {}), false);
    return line.substr(0, line.rfind(name_of(Status::kOk)));
  }

  [[nodiscard]] bool still_holds(std::size_t file, Status status, const std::string& record) const {
    if (record_still_holds(Universe(settings_.engine), request_, files_.path(file),
                           saved_file(file, status), record))
      return true;
    output_.remark("the earlier results for " + files_.path(file) +
                   " no longer hold, as its rule has been corrected or its saved file has changed; "
                   "going on from there");
    return false;
  }

  const ReportRequest& request_;
  const FileList& files_;
  BatchSettings settings_;
  const ReportOutput& output_;
  Generations generations_;
  std::optional<OutputFolder> folder_;
  std::optional<ResultsFile> results_;
  bool first_row_ = true;
  std::optional<std::string> input_when_loaded_;  // For the file whose rows are being printed.
};

}  // namespace

FileList list_files(const ReportRequest& request, const Control& control) {
  // Parse the generations first, so that a typing error is reported before a long search for files.
  generations_of(request);
  const auto* batch = std::get_if<PopulationQuery>(&request.query);
  FileList files(control, batch != nullptr ? batch->output_folder.value_or("") : "");
  for (const std::string& path : request.paths) files.add(path);
  if (request.files_from) add_listed(files, *request.files_from, control);
  if (files.size() == 0) throw Error(Failure::kFile, "no pattern files were found");
  return files;
}

void run_report(const ReportRequest& request, const FileList& files, BatchSettings settings,
                const ReportOutput& output) {
  ReportJob(request, files, settings, output).run();
}

}  // namespace hashlife
