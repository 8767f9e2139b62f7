#include "engine/jobs/sources.h"

#include <absl/strings/str_cat.h>

#include "engine/api/state.h"
#include "engine/core/limits.h"
#include "engine/formats/splitter.h"
#include "engine/jobs/scheduler.h"
#include "engine/jobs/stamps.h"

namespace hashlife {
namespace {

// A larger pattern in a file is read again by its number, and not held.
constexpr std::size_t kMostHeldText = std::size_t{8} << 20;

// Unwinds the work on a file that has proved to hold many patterns.
struct HoldsMany {};

Task task_of(std::shared_ptr<const PatternSource> source, const RuleOptions& rules,
             SourceJob& job) {
  return {[source, &rules, &job](const Universe& universe, BatchJob::Post post) {
            job.work(
                universe, *source, [&] { return source->load(universe, rules); }, post);
            return nullptr;
          },
          [source, &job](const std::optional<Error>& failure) { job.finish(*source, failure); }};
}

class SourceTasks : public TaskSeries {
 public:
  SourceTasks(const FileList& files, const BatchPosition& from,
              const SourceSeries::Options& options, const Control& control,
              const RuleOptions& rules, SourceJob& job)
      : series_(files, from, options, control), rules_(&rules), job_(&job) {}

  std::optional<Task> next() override {
    std::optional<PatternSource> source = series_.next();
    if (!source) return std::nullopt;
    return task_of(std::make_shared<PatternSource>(*std::move(source)), *rules_, *job_);
  }

 private:
  SourceSeries series_;
  const RuleOptions* rules_;
  SourceJob* job_;
};

// Most files hold one pattern, which may be huge. So a file is first read as it streams by.
Pattern load_only_pattern(const Universe& universe, const FileList& files, std::size_t file,
                          const RuleOptions& rules) {
  if (const auto problem = files.problem(file)) throw Error(*problem);
  ReadContext context = {.archive = files.archive(file), .looks_past_damage = true};
  try {
    Pattern pattern = Pattern::State::read(universe, [&](Store& store) {
      return read_pattern(store, files.path(file), rules, context);
    });
    if (!context.more_follow) return pattern;
  } catch (const Error&) {
    if (!context.more_follow) throw;
  }
  throw HoldsMany();  // NOLINT(*-exception-baseclass): nothing else must take it for a failure.
}

}  // namespace

Pattern PatternSource::load(const Universe& universe, const RuleOptions& rules) const {
  if (problem) throw Error(*problem);
  ReadContext context = {.first_line = first_line};
  return Pattern::State::read(universe, [&](Store& store) {
    if (!text) return read_pattern(store, path, rules, context);
    RuleOptions with_folder = rules;
    if (folder) with_folder.folders.insert(with_folder.folders.begin(), *folder);
    return parse_pattern(store, *text, with_folder, context);
  });
}

PatternSource PatternSource::soup(std::int64_t offset) const {
  const std::size_t seed_size = path.size() - std::to_string(number - 1).size();
  return {.path = absl::StrCat(path.substr(0, seed_size), number - 1 + offset),
          .file = file,
          .number = number + offset,
          .next = {file, number + offset}};
}

SourceSeries::SourceSeries(const FileList& files, const BatchPosition& from, const Options& options,
                           const Control& control)
    : files_(&files),
      position_(from),
      file_(from.file),
      options_(options),
      control_(&control),
      stamp_(size_and_time(files.stored_path(from.file))) {}

SourceSeries::~SourceSeries() = default;

std::optional<PatternSource> SourceSeries::next() {
  if (position_.file != file_) return std::nullopt;
  PatternSource source = {.path = files_->path(file_),
                          .file = file_,
                          .number = position_.patterns + 1,
                          .next = {file_ + 1, 0},
                          .problem = files_->problem(file_),
                          .stamp = stamp_};
  if (const std::int64_t soups = files_->soups(file_)) {
    if (position_.patterns >= soups) return std::nullopt;
    absl::StrAppend(&source.path, position_.patterns);
    source.count = std::min(options_.soups_at_once, soups - position_.patterns);
    source.next = {file_, position_.patterns + source.count};
  } else if (source.problem || is_literal_pattern(source.path)) {
    source.number = 0;
  } else {
    // Only the next pattern, or the end, shows that one on a pipe was not the last.
    bool ended = false;
    source.problem = error_from([&] {
      ended = splitter_ && !splitter_->next();
      if (!ended) cut_out(source);
    });
    control_->check();
    if (ended) return std::nullopt;
    if (source.problem && source.number == 1 && !files_->is_pipe(file_) &&
        source.next.file != file_)
      source.number = 0;
    if (source.number != 0) absl::StrAppend(&source.path, "#", source.number);
  }
  position_ = source.next;
  return source;
}

void SourceSeries::cut_out(PatternSource& source) {
  const bool pipe = files_->is_pipe(file_);
  const auto [path, picked] = file_and_number(source.path);
  if (!splitter_) {
    splitter_ =
        std::make_unique<PatternSplitter>(open_text(path, *control_, files_->archive(file_)), pipe);
    splitter_->go_to(picked != 0 ? picked : source.number);
  }
  PatternSplitter& splitter = *splitter_;
  source.first_line = splitter.first_line();
  if (!pipe) source.folder = std::filesystem::path(path).parent_path();

  const bool needs_text = pipe || options_.always_text;
  std::string text;
  std::array<char, Input::kLookahead> chunk;  // NOLINT(*-member-init)
  for (std::size_t size = 1;
       size != 0 && text.size() <= (needs_text ? limits::kHeldPatternBytes : kMostHeldText);) {
    size = splitter.read(chunk);
    text.append(chunk.data(), size);
  }
  source.name = title_in(text);
  if (picked == 0 && (pipe || splitter.has_next())) source.next = {file_, source.number};
  if (picked != 0 || (source.number == 1 && source.next.file != file_)) {
    source.number = 0;
    source.name.clear();
  }
  if (text.size() <= (needs_text ? limits::kHeldPatternBytes : kMostHeldText)) {
    source.text = std::move(text);
  } else if (needs_text) {
    throw Error(Failure::kFile, absl::StrCat("the pattern's text is beyond the limit of ",
                                             limits::kHeldPatternBytes >> 20, " MiB"));
  } else {
    source.first_line = 1;
  }
}

void run_sources(const FileList& files, const RuleOptions& rules, const BatchPosition& from,
                 const SourceSeries::Options& options, BatchSettings settings, SourceJob& job) {
  settings.first_file = from.file;
  run_tasks(files.size(), settings, [&](std::size_t file, const Control& reading) {
    const BatchPosition start = {file, file == from.file ? from.patterns : 0};
    auto source = std::make_shared<PatternSource>(
        PatternSource{.path = files.path(file), .file = file, .next = {file + 1, 0}});
    Task task = task_of(source, rules, job);
    task.work = [&, source, start](const Universe& universe,
                                   BatchJob::Post post) -> std::unique_ptr<TaskSeries> {
      try {
        if (start.patterns == 0 && !files.is_pipe(start.file) && files.soups(start.file) == 0) {
          // An input that is edited while it runs must not pass for the one that was answered.
          source->stamp = size_and_time(files.stored_path(start.file));
          job.work(
              universe, *source,
              [&] { return load_only_pattern(universe, files, start.file, rules); }, post);
          return nullptr;
        }
      } catch (const HoldsMany&) {
        // Its patterns become tasks of their own.
      }
      return std::make_unique<SourceTasks>(files, start, options, reading, rules, job);
    };
    return task;
  });
}

}  // namespace hashlife
