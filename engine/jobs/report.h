#pragma once

#include <variant>

#include "engine/jobs/batch.h"
#include "engine/jobs/row.h"
#include "engine/jobs/totals.h"

namespace hashlife {

// What `hashlife batch` asks of each file.
struct PopulationQuery {
  // The lists of generations as the user typed them, not yet parsed.
  std::vector<std::string> generations;
  std::optional<std::string> output_folder;
  // The extension of the saved files, such as ".mc.gz". If empty, it depends on each input's own.
  std::string output_extension;
  // As in a Request.
  Selection selection;
  std::optional<Condition> until;
};

// What `hashlife analyze` asks.
struct AnalysisQuery {
  // The last generation to examine, as the user typed it.
  std::optional<std::string> until;
};

// The soups SEED0, SEED1 and so on.
struct Soups {
  std::string seed;
  std::int64_t count = 0;
  std::string symmetry = "C1";
};

// One query to be asked of many files. Their records together make the report.
struct ReportRequest {
  std::variant<PopulationQuery, AnalysisQuery> query;
  // "-" is standard input.
  std::vector<std::string> paths;
  // A file that lists more paths; "-" is standard input.
  std::optional<std::string> files_from;
  // The file to write the records to. Repeating the request resumes from what it holds.
  std::optional<std::string> results_path;
  RuleOptions rules;
  // The memory cap as the user gave it. The journal notes it for a file that ran out of memory,
  // since that file might fit under another cap.
  std::optional<std::size_t> memory_cap;
  std::optional<Soups> soups;
  // For an AnalysisQuery: one census in place of the records.
  bool totals = false;
};

// How a report is shown. Every function is called on the thread that calls run_report().
struct ReportOutput {
  // Such as "csv". A results file keeps to one format.
  std::string format;
  // The text of a row, with any header if it is the first.
  std::function<std::string(const Row&, bool first)> lines_of;
  // Called before any row if a results file goes on whose first row was one of many in its file.
  std::function<void()> resume_with_names;
  // Prints that text on standard output. It is called only if there is no results file.
  std::function<void(const std::string&)> print;
  // Shows the user a message that is not a record.
  std::function<void(const std::string&)> remark;
  std::function<std::string(const Totals&)> text_of_totals;
  // Called once all checks have passed, with what earlier runs finished, and then as the work goes
  // on. `left` counts each file as one pattern until it has been opened.
  std::function<void(const Tally& done, std::int64_t left)> progress;
};

// The generation that an AnalysisQuery looks on to, if it has one. Throws Failure::kUsage.
std::optional<Generations> until_of(const ReportRequest& request);
// The record of an analysis.
Row analysis_row(const std::string& path, const Pattern& pattern,
                 const std::optional<Generations>& until);

// Throws Error if the request makes no sense.
FileList list_files(const ReportRequest& request, const Control& control);

// `settings` must have a control. Throws Error only if the report as a whole fails.
void run_report(const ReportRequest& request, const FileList& files, const BatchSettings& settings,
                const ReportOutput& output);

}  // namespace hashlife
