#pragma once

#include <variant>

#include "engine/jobs/batch.h"
#include "engine/jobs/row.h"

namespace hashlife {

// What `hashlife batch` asks of each file.
struct PopulationQuery {
  // The lists of generations as the user typed them, not yet parsed.
  std::vector<std::string> generations;
  std::optional<std::string> output_folder;
  // The extension of the saved files, such as ".mc.gz". If empty, it depends on each input's own.
  std::string output_extension;
};

// What `hashlife analyze` asks.
struct AnalysisQuery {
  // The last generation to examine, as the user typed it.
  std::optional<std::string> until;
};

// One query to be asked of many files. Their records together make the report.
struct ReportRequest {
  std::variant<PopulationQuery, AnalysisQuery> query;
  std::vector<std::string> paths;
  // A file that lists more paths; "-" is standard input.
  std::optional<std::string> files_from;
  // The file to write the records to. Repeating the request resumes from what it holds.
  std::optional<std::string> results_path;
  RuleOptions rules;
  // The memory cap as the user gave it. The journal notes it for a file that ran out of memory,
  // since that file might fit under another cap.
  std::optional<std::size_t> memory_cap;
};

// How a report is shown. Every function is called on the thread that calls run_report().
struct ReportOutput {
  // Such as "csv". A results file keeps to one format.
  std::string format;
  // The text of a row, with any header if it is the first.
  std::function<std::string(const Row&, bool first)> lines_of;
  // Prints that text on standard output. It is called only if there is no results file.
  std::function<void(const std::string&)> print;
  // Shows the user a message that is not a record.
  std::function<void(const std::string&)> remark;
  // Called once all checks have passed, with the statuses of the files that earlier runs finished.
  std::function<void(const std::vector<Status>&)> started;
  std::function<void(Status)> finished_file;
};

// Throws Error if the request makes no sense or finds no files.
FileList list_files(const ReportRequest& request, const Control& control);

// `settings` must have a control. Throws Error only if the report as a whole fails.
void run_report(const ReportRequest& request, const FileList& files, BatchSettings settings,
                const ReportOutput& output);

}  // namespace hashlife
