#include "engine/jobs/report.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <fcntl.h>

#include "engine/core/printable.h"
#include "engine/jobs/output_folder.h"
#include "engine/jobs/results_file.h"
#include "engine/jobs/stamps.h"
#include "engine/jobs/totals_search.h"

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
  return until_of(request).value_or(Generations());
}

// Answers the query for each pattern, and sends the rows to the results file or to standard output.
class ReportJob : public SourceJob {
 public:
  ReportJob(const ReportRequest& request, const FileList& files, const BatchSettings& settings,
            const ReportOutput& output)
      : request_(request),
        files_(files),
        settings_(settings),
        output_(output),
        generations_(generations_of(request)),
        until_(until_of(request)) {
    const Control& control = *settings.engine.control;
    const std::string text = request_text(request, files);
    if (const auto* batch = std::get_if<PopulationQuery>(&request.query);
        batch != nullptr && batch->output_folder) {
      folder_.emplace(files, *batch->output_folder, batch->output_extension, control);
      folder_->protect_records(request.results_path.value_or("/dev/stdout"), control);
    }
    if (!request.results_path) return;
    refuse_pipes(files);
    const std::string whole_text =
        printable(text + rule_files_text(request.rules, files, control)) + " " + output.format;
    const bool analysis = std::holds_alternative<AnalysisQuery>(request.query);
    results_.emplace(*request.results_path, analysis ? whole_text + " fields=2" : whole_text,
                     whole_text, files,
                     ResultsFile::Inputs{std::bind_front(&ReportJob::stamp, this),
                                         std::bind_front(&ReportJob::opening, this),
                                         std::bind_front(&ReportJob::still_holds, this)},
                     control);
  }

  void run() {
    const BatchPosition start = results_ ? results_->position() : BatchPosition();
    if (results_) tally_ = results_->kept();
    if (results_ && results_->starts_with_many()) output_.resume_with_names();
    first_row_ = tally_.all() == 0;
    output_.progress(tally_, files_.patterns_from(start));
    run_sources(files_, request_.rules, start, {}, settings_, *this);
    output_.progress(tally_, 0);
    if (results_) results_->sync();
  }

  void work(const Universe& /*universe*/, const PatternSource& source,
            absl::FunctionRef<Pattern()> load, BatchJob::Post post) override {
    const auto report = [&](Row row) {
      post([this, &source, row = std::move(row)]() mutable { print(source, row); });
    };
    const Pattern pattern = load();
    if (std::holds_alternative<AnalysisQuery>(request_.query))
      return report(analysis_row(source.path, pattern, until_));
    const auto& query = std::get<PopulationQuery>(request_.query);
    Request one = {.generations = generations_, .selection = query.selection, .until = query.until};
    if (folder_) one.save_path = folder_->prepare(source.file, source.number);
    evaluate(pattern, one,
             [&](const Record& record) { report(row_of(source.path, fields_of(record))); });
  }

  void finish(const PatternSource& source, const std::optional<Error>& failure) override {
    if (failure) {
      // A full disk is no fault of the file, so it ends the batch instead of becoming a record that
      // is kept.
      if (failure->system_code() == ENOSPC || failure->system_code() == EDQUOT)
        throw Error(*failure);
      const bool analysis = std::holds_alternative<AnalysisQuery>(request_.query);
      Row row =
          row_of(source.path, *failure, analysis ? fields_of(Analysis()) : fields_of(Record()));
      print(source, row);
    }
    const Status status = failure ? status_of(*failure) : Status::kOk;
    input_when_loaded_ = source.stamp;
    if (results_) results_->finish({source.file, source.number, source.next, status});
    tally_.add(status);
    tally_.beyond_files |= source.number != 0;
    output_.progress(tally_, files_.patterns_from(source.next));
  }

 private:
  void print(const PatternSource& source, Row& row) {
    // An analysis of 0.1.0 ended with the census.
    constexpr std::size_t kOlderFields = 12;
    if (results_ && results_->has_older_fields()) row.answer.resize(kOlderFields);
    if (source.number != 0 && files_.soups(source.file) == 0) row.name = source.name;
    const std::string lines = output_.lines_of(row, std::exchange(first_row_, false));
    results_ ? results_->write(lines) : output_.print(lines);
  }

  // The path where this input's pattern was saved, or "" if it was not.
  [[nodiscard]] std::string saved_file(std::size_t file, std::int64_t number, Status status) const {
    return folder_ && status == Status::kOk ? folder_->path(file, number) : "";
  }

  // See ResultsFile::Inputs::stamp. A time or memory limit is stamped only on the files that it
  // stopped, so a batch in which it stopped none can resume under another limit.
  [[nodiscard]] std::string stamp(const ResultsFile::Input& input, int journal_format) const {
    const auto& [file, number, next, status] = input;
    std::string text =
        input_when_loaded_ ? *input_when_loaded_ : size_and_time(files_.stored_path(file));
    if (status == Status::kTimeout && settings_.timeout)
      absl::StrAppend(&text, " ", settings_.timeout->count());
    if (status == Status::kMemory && request_.memory_cap)
      absl::StrAppend(&text, " ", *request_.memory_cap);
    const std::string saved = saved_file(file, number, status);
    return saved.empty() || journal_format == 1 ? text : text + " " + size_and_time(saved);
  }

  // Formats a row with no answer and cuts it off before the status, which works for any format.
  [[nodiscard]] std::string opening(const std::string& path) const {
    const std::string line = output_.lines_of(row_of(path, {}), false);
    return line.substr(0, line.rfind(name_of(Status::kOk)));
  }

  [[nodiscard]] bool still_holds(std::size_t file, Status status, const std::string& record) const {
    if (record_still_holds(Universe(settings_.engine), request_, files_.path(file),
                           saved_file(file, 0, status), record))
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
  std::optional<Generations> until_;
  Tally tally_;
  std::optional<OutputFolder> folder_;
  std::optional<ResultsFile> results_;
  bool first_row_ = true;
  std::optional<std::string> input_when_loaded_;  // For the input that has just finished.
};

void report_totals(const ReportRequest& request, const FileList& files,
                   const BatchSettings& settings, const ReportOutput& output) {
  const Control never_stops;
  std::optional<File> results;
  std::optional<std::string> journal;
  TotalsSearch::Mirror mirror;
  if (const auto& path = request.results_path) {
    refuse_pipes(files);
    const bool existed = std::filesystem::exists(*path);
    results.emplace(regular_path(*path), O_RDWR | O_CREAT | O_APPEND, never_stops);
    if (!results->try_lock()) throw WriteError(*path, "another batch is writing to it");
    journal = *path + ".journal";
    mirror = {existed, results->read_all(), output.text_of_totals,
              std::bind_front(&File::rewrite, &*results), output.format};
  }
  TotalsSearch search(request, files, journal, *settings.engine.control, mirror);
  const auto tell = [&] {
    output.progress(search.totals().tally(), files.patterns_from(search.position()));
  };
  tell();
  const std::optional<Error> failure = error_from([&] { search.run(settings, tell); });
  tell();
  // What an interrupted search has found is not lost.
  if (!results) output.print(output.text_of_totals(search.totals()));
  if (failure) throw Error(*failure);
}

}  // namespace

std::optional<Generations> until_of(const ReportRequest& request) {
  const auto* query = std::get_if<AnalysisQuery>(&request.query);
  if (query == nullptr || !query->until) return std::nullopt;
  Generations one({*query->until});
  if (one.span() != 0) throw Error(Failure::kUsage, "analyze takes one generation to look on to");
  return one;
}

Row analysis_row(const std::string& path, const Pattern& pattern,
                 const std::optional<Generations>& until) {
  Analysis found = pattern.analyze(until ? until->from(pattern.generation()).next() : std::nullopt);
  Row row = row_of(path, fields_of(found));
  row.analysis = std::move(found);
  return row;
}

FileList list_files(const ReportRequest& request, const Control& control) {
  // Parse the generations first, so that a typing error is reported before a long search for files.
  generations_of(request);
  const auto* batch = std::get_if<PopulationQuery>(&request.query);
  FileList files(control, batch != nullptr ? batch->output_folder.value_or("") : "");
  for (const std::string& path : request.paths)
    path == "-" ? files.add_standard_input() : files.add(path);
  if (request.files_from == "-" && std::ranges::count(request.paths, "-") > 0)
    throw Error(Failure::kUsage, "standard input can hold patterns or paths, but not both");
  if (request.files_from) add_listed(files, *request.files_from, control);
  if (const auto& soups = request.soups)
    files.add_soups(soups->seed, soups->symmetry, soups->count);

  return files;
}

void run_report(const ReportRequest& request, const FileList& files, const BatchSettings& settings,
                const ReportOutput& output) {
  if (request.totals) return report_totals(request, files, settings, output);
  ReportJob(request, files, settings, output).run();
}

}  // namespace hashlife
