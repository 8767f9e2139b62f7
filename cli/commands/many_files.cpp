#include "cli/commands/many_files.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>

#include "cli/process/signals.h"
#include "cli/terminal/exit_code.h"
#include "cli/terminal/status_counts.h"

namespace hashlife::cli {
namespace {

Format format_of(const ManyFilesCommand& command) {
  if (!command.request.results_path) return command.format.value_or(Format::kTable);
  if (command.format == Format::kTable) {
    throw Error(Failure::kUsage, "--results takes --format csv or json");
  }
  const std::string name = absl::AsciiStrToLower(*command.request.results_path);
  const bool json =
      name.ends_with(".json") || name.ends_with(".jsonl") || name.ends_with(".ndjson");
  return command.format.value_or(json ? Format::kJson : Format::kCsv);
}

std::size_t longest_name(const FileList& files) {
  std::size_t longest = 0;
  for (std::size_t file = 0; file < files.size(); ++file) {
    const std::size_t number =
        files.soups(file) == 0 ? 0 : std::to_string(files.soups(file) - 1).size();
    longest = std::max(longest, character_count(printable(files.path(file))) + number);
  }
  return longest;
}

std::size_t expected_digits(const ReportRequest& request) {
  // Files differ widely in size, whatever the generation.
  constexpr std::size_t kLeastDigits = 7;
  const auto* batch = std::get_if<PopulationQuery>(&request.query);
  return batch == nullptr
             ? 0
             : std::max(Generations(batch->generations).span().str().size(), kLeastDigits);
}

}  // namespace

int execute(const ManyFilesCommand& command) {
  ReportRequest request = command.request;
  request.memory_cap = command.resources.memory;
  if (request.paths.empty() && !request.files_from && !request.soups)
    throw Error(Failure::kUsage, "a PATH, --files-from or --soups is required (see --help)");
  const Format format = format_of(command);
  const FileList files = list_files(request, process_control());
  Printer printer(format, expected_digits(request),
                  format == Format::kTable ? longest_name(files) : 0);

  std::optional<StatusCounts> counts;
  const absl::Cleanup closing_count = [&counts] {
    if (counts) complain(counts->summary());
  };
  std::optional<StatusLine> line;
  const auto threads = allow_threads(command.resources.threads);
  run_report(request, files,
             {engine_settings(command.resources, process_control()), command.jobs,
              command.resources.timeout},
             {.format = format == Format::kCsv ? "csv" : "json",
              .lines_of = std::bind_front(&Printer::lines, &printer),
              .resume_with_names = [&] { printer.resume_with_names(); },
              .print = [&](const std::string& text) { line->write(Stream::kOutput, text); },
              .remark = complain,
              .text_of_totals = std::bind_front(&Printer::totals, &printer),
              .progress =
                  [&](const Tally& done, std::int64_t left) {
                    if (counts) return counts->update(done, left);
                    line.emplace(std::bind_front(&StatusCounts::bar, &counts.emplace(done, left)));
                  }});
  const Tally& done = counts->done();
  if (done.of(Status::kOk) + done.of(Status::kNever) != done.all()) return 1;
  return done.of(Status::kNever) == 0 ? 0 : kNeverMetCode;
}

}  // namespace hashlife::cli
