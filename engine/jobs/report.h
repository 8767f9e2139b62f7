#pragma once

#include <variant>

#include "engine/jobs/batch.h"
#include "engine/jobs/row.h"

namespace hashlife {

// What `hashlife batch` asks of each file.
struct PopulationQuery {
  // As typed.
  std::vector<std::string> generations;
  std::optional<std::string> output_folder;
  // Such as ".mc.gz"; empty to follow each input.
  std::string output_extension;
};

// What `hashlife analyze` asks.
struct AnalysisQuery {
  // As typed: the generation to look on to.
  std::optional<std::string> until;
};

// One query of many files, whose records make one report.
struct ReportRequest {
  std::variant<PopulationQuery, AnalysisQuery> query;
  std::vector<std::string> paths;
  // A file that lists more paths; "-" is standard input.
  std::optional<std::string> files_from;
  // A file for the records, from which the same request goes on.
  std::optional<std::string> results_path;
  RuleOptions rules;
  // The cap as the user gave it. A file that ran out of memory may fit under another.
  std::optional<std::size_t> memory_cap;
};

// How a report is shown. All is called on the thread that runs it.
struct ReportOutput {
  // Such as "csv". A results file keeps to one format.
  std::string format;
  // The text of a row, with any header if it is the first.
  std::function<std::string(const Row&, bool first)> lines_of;
  // Takes that text for standard output, if there is no results file.
  std::function<void(const std::string&)> print;
  // Takes a remark for the user.
  std::function<void(const std::string&)> remark;
  // Comes once all checks have passed, with the statuses of the files that earlier runs finished.
  std::function<void(const std::vector<Status>&)> started;
  std::function<void(Status)> finished_file;
};

// Throws Error if the request makes no sense or finds no files.
FileList list_files(const ReportRequest& request, const Control& control);

// `settings` must have a control. Throws Error only if the report as a whole fails.
void run_report(const ReportRequest& request, const FileList& files, BatchSettings settings,
                const ReportOutput& output);

}  // namespace hashlife
