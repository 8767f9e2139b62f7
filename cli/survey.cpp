#include "cli/survey.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <set>
#include <system_error>
#include <utility>

#include <absl/strings/match.h>
#include "cli/file.h"
#include "cli/results_file.h"
#include "cli/signals.h"
#include "cli/status_line.h"
#include "cli/tally.h"
#include "engine/api/batch.h"
#include "engine/api/state.h"
#include "engine/formats/output_file.h"

namespace hashlife::cli {
namespace {

// One path a line, or between NULs as `find -print0` writes them.
void add_listed(FileList& files, const std::string& list_path) {
  const std::string list = File(list_path, O_RDONLY).read();
  const char separator = list.find('\0') == std::string::npos ? '\n' : '\0';
  for (absl::string_view path : absl::StrSplit(list, separator)) {
    if (separator == '\n') absl::ConsumeSuffix(&path, "\r");
    if (!path.empty()) files.add({path.begin(), path.end()});
  }
}

Format format_of(const SurveyOptions& options) {
  if (!options.results_path) return options.format.value_or(Format::kTable);
  if (options.format == Format::kTable) {
    throw Error(Failure::kUsage, "--results takes --format csv or json");
  }
  const std::string name = absl::AsciiStrToLower(*options.results_path);
  const bool json =
      name.ends_with(".json") || name.ends_with(".jsonl") || name.ends_with(".ndjson");
  return options.format.value_or(json ? Format::kJson : Format::kCsv);
}

std::size_t longest_name(const FileList& files) {
  std::size_t longest = 0;
  for (std::size_t file = 0; file < files.size(); ++file) {
    longest = std::max(longest, character_count(printable(files.path(file))));
  }
  return longest;
}

std::string size_and_time(const std::string& path) {
  struct stat file {};
  stat(path.c_str(), &file);
  return absl::StrCat(file.st_size, " ", file.st_mtim.tv_sec, " ", file.st_mtim.tv_nsec);
}

// A limit matters only to the files that it stopped, so a batch may go on under another.
std::string stamp_of(const std::string& path, Status status, const Resources& resources) {
  std::string stamp = size_and_time(path);
  if (status == Status::kTimeout && resources.timeout) {
    absl::StrAppend(&stamp, " ", resources.timeout->count());
  }
  if (status == Status::kMemory && resources.memory)
    absl::StrAppend(&stamp, " ", *resources.memory);
  return stamp;
}

// A rule that no file could find is refused before the first.
std::string rules_text(const SurveyOptions& options, const FileList& files) {
  RuleOptions rules = options.rules;
  std::string text;
  for (const auto& folder : rules.folders) absl::StrAppend(&text, " rules=", folder.string());
  if (!rules.rule) return text;
  rules.folders.push_back(std::filesystem::path(files.path(0)).parent_path());
  // A grid alone keeps each file's own rule.
  return absl::StrCat(text,
                      rules.rule->starts_with(':') ? " grid=" : " rule=", canonical_rule(rules));
}

// Changes with any rule file that the patterns could use, other than Golly's own.
std::string rule_files_text(const SurveyOptions& options, const FileList& files) {
  namespace fs = std::filesystem;
  std::set<fs::path> folders(options.rules.folders.begin(), options.rules.folders.end());
  for (std::size_t file = 0; file < files.size(); ++file)
    folders.insert(fs::path(files.path(file)).parent_path());
  std::size_t sum = 0;
  for (const fs::path& folder : folders) {
    std::error_code failure;
    for (fs::directory_iterator entry(folder / ".", failure), end; entry != end;
         entry.increment(failure)) {
      process_control().check();
      if (entry->path().extension() != ".rule") continue;
      sum += std::hash<std::string>()(entry->path().string() + size_and_time(entry->path()));
    }
  }
  return sum == 0 ? "" : absl::StrCat(" rule-files=", absl::Hex(sum));
}

void keep_outputs_off_records(const FileList& files, const SurveyOptions& options,
                              const Question& question) {
  const std::string records = options.results_path.value_or("/dev/stdout");
  std::error_code unknown;
  if (!question.output_of || std::filesystem::is_other(records, unknown)) return;
  for (std::size_t file = 0; file < files.size(); ++file) {
    process_control().check();
    if (is_same_file(question.output_of(file), records)) {
      throw Error(Failure::kUsage,
                  absl::StrCat("saving ", files.path(file), " as ", question.output_of(file),
                               " would replace the records"));
    }
  }
}

// Format 1 noted only that a saved file existed, and the program that wrote it had some rules
// wrong.
bool record_stands(const Universe& universe, const std::string& path, const std::string& saved,
                   const RuleOptions& rules, bool analysis, const std::string& record) {
  try {
    const Pattern pattern = universe.load(path, rules);
    const Rule& rule = Pattern::State::of(pattern).file.rule;
    if (rule.definition().wrong_in_format_1) return false;
    if (analysis && (rule.definition().live_cells || rule.hexagonal())) return false;
    // A few spellings are now read as other rules.
    if (!rule.definition().file && !absl::StrContains(record, rule.str() + ",") &&
        !absl::StrContains(record, rule.str() + '"'))
      return false;
    return saved.empty() || absl::StrContains(record, universe.load(saved, rules).digest());
  } catch (const Error& error) {
    if (error.failure() == Failure::kCancelled) throw;
    return false;
  }
}

ResultsFile::Inputs inputs_of(const FileList& files, const SurveyOptions& options,
                              const Question& question, Format format, const Settings& engine) {
  const auto saved = [&](std::size_t file, Status status) {
    return question.output_of && status == Status::kOk ? question.output_of(file) : "";
  };
  return {.stamp =
              [&, saved](std::size_t file, Status status, int journal_format) {
                const std::string stamp = stamp_of(files.path(file), status, options.resources);
                const std::string output = saved(file, status);
                return output.empty() || journal_format == 1 ? stamp
                                                             : stamp + " " + size_and_time(output);
              },
          .opening =
              [&, format](std::size_t file) {
                Printer printer(format, 0);
                printer.skip_header();
                const std::string line = printer.lines(row_of(files.path(file), {}));
                return line.substr(0, line.rfind(name_of(Status::kOk)));
              },
          .stands =
              [&, saved, engine](std::size_t file, Status status, const std::string& record) {
                if (record_stands(Universe(engine), files.path(file), saved(file, status),
                                  options.rules, question.text.starts_with("analyze"), record))
                  return true;
                complain(absl::StrCat("the earlier results for ", files.path(file),
                                      " no longer hold, as its rule has been corrected or its "
                                      "saved file has changed; going on from there"));
                return false;
              }};
}

// That is no fault of the file, so it ends the batch instead of becoming a record that is kept.
bool is_full_disk(const Error& error) {
  return error.system_code() == ENOSPC || error.system_code() == EDQUOT;
}

// Takes the rows of each file to the results file or standard output.
class SurveyJob : public BatchJob {
 public:
  SurveyJob(const FileList& files, const Question& question, Printer printer, ResultsFile* results,
            Tally& tally)
      : files_(&files),
        question_(&question),
        printer_(std::move(printer)),
        results_(results),
        tally_(&tally),
        status_line_(std::bind_front(&Tally::bar, &tally)) {}

  void work(const Universe& universe, std::size_t file, Post post) override {
    question_->answer(universe, file,
                      [&](Row row) { post([this, row = std::move(row)] { print(row); }); });
  }

  void finish(std::size_t file, const std::optional<Error>& failure) override {
    if (failure && is_full_disk(*failure)) throw Error(*failure);
    if (failure) print(row_of(files_->path(file), *failure, question_->blank_answer));
    const Status status = failure ? status_of(*failure) : Status::kOk;
    if (results_ != nullptr) results_->finish(file, status);
    tally_->count(status);
  }

 private:
  void print(const Row& row) {
    const std::string lines = printer_.lines(row);
    results_ != nullptr ? results_->write(lines) : status_line_.write(Stream::kOutput, lines);
  }

  const FileList* files_;
  const Question* question_;
  Printer printer_;
  ResultsFile* results_;
  Tally* tally_;
  StatusLine status_line_;
};

}  // namespace

FileList list_files(const SurveyOptions& options, const std::string& left_out) {
  if (options.paths.empty() && !options.files_from) {
    throw Error(Failure::kUsage, "a PATH or --files-from is required (see --help)");
  }
  if (std::ranges::count(options.paths, "-") > 0) {
    throw Error(Failure::kUsage, "to read paths from standard input, use --files-from -");
  }
  FileList files(process_control(), left_out);
  for (const std::string& path : options.paths) files.add(path);
  if (options.files_from) add_listed(files, *options.files_from);
  if (files.size() == 0) throw Error(Failure::kFile, "no pattern files were found");
  return files;
}

bool survey(const FileList& files, const SurveyOptions& options, const Question& question) {
  const Resources& resources = options.resources;
  const Format format = format_of(options);
  const std::string request = question.text + rules_text(options, files);
  Printer printer(format, question.expected_digits,
                  format == Format::kTable ? longest_name(files) : 0);
  BatchSettings settings = {.engine = engine_settings(resources, process_control()),
                            .jobs = options.jobs,
                            .timeout = resources.timeout};
  keep_outputs_off_records(files, options, question);
  std::optional<ResultsFile> results;
  if (options.results_path) {
    results.emplace(*options.results_path,
                    printable(request + rule_files_text(options, files)) +
                        (format == Format::kCsv ? " csv" : " json"),
                    files, inputs_of(files, options, question, format, settings.engine));
    settings.first_file = results->kept().size();
    if (settings.first_file > 0) printer.skip_header();
  }

  Tally tally(files.size(), results ? results->kept() : std::vector<Status>());
  const absl::Cleanup closing_count = [&tally] { complain(tally.summary()); };
  const Oversubscription oversubscription(resources.threads);

  SurveyJob job(files, question, std::move(printer), results ? &*results : nullptr, tally);
  run_batch(files, settings, job);
  if (results) results->sync();
  return tally.all_ok();
}

}  // namespace hashlife::cli
