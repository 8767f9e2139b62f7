#include "engine/jobs/evaluate.h"

#include <absl/strings/str_cat.h>

#include <filesystem>

#include "engine/api/state.h"
#include "engine/formats/output_file.h"
#include "engine/jobs/checkpoint.h"
#include "engine/jobs/file_list.h"

namespace hashlife {
namespace {

// One request on its way through the generations.
class Evaluation {
 public:
  Evaluation(Pattern pattern, const Request& request, const Progress& progress)
      : request_(&request),
        progress_(&progress),
        pattern_(std::move(pattern)),
        start_(pattern_.generation()) {
    if (request.save_path) request.selection.of(pattern_).check_format(*request.save_path);
    if (request.checkpoint_path) {
      checkpoint_.emplace(pattern_, *request.checkpoint_path, request.checkpoint_every);
    }
  }

  void run(absl::FunctionRef<void(const Record&)> report) {
    BigInt last = pattern_.generation();
    Generations::Cursor cursor = request_->generations.from(last);
    if (request_->until) {
      const BigInt end = *cursor.last();

      const auto found = first_where(pattern_, request_->generations, request_->selection,
                                     *request_->until, watch_for(*progress_, end));
      if (!found) throw never_met(*request_->until, request_->generations, pattern_);
      pattern_ = *found;
      cursor = Generations().from(pattern_.generation());
    }
    for (std::size_t count = 0; const std::optional<BigInt> generation = cursor.next(); ++count) {
      last = *generation;
      if (count >= request_->passed_over) report(record_at(last));
    }
    if (request_->save_path) {
      go_to(last);
      saving_ = true;
      request_->selection.of(pattern_).save(*request_->save_path);
      saving_ = false;
      saved_ = true;
    }
    if (checkpoint_) checkpoint_->finish();
  }

  // After a failure, keeps what has been reached in some file, and adds its name to the message.
  void keep_progress(Error& error) {
    const bool unwritten = dynamic_cast<WriteError*>(&error) != nullptr ||
                           (saving_ && error.failure() == Failure::kMemory);
    if (!unwritten && (error.failure() == Failure::kFile || error.failure() == Failure::kUsage))
      return;
    if (checkpoint_) error.add_to_message("; " + checkpoint_->finish_after_failure());
    if (unwritten && needs_rescue()) rescue(error);
  }

 private:
  // Whether the generation reached is wanted in a file, and is in none.
  [[nodiscard]] bool needs_rescue() const {
    if (saved_ || (checkpoint_ && checkpoint_->written() == pattern_.generation())) return false;
    return (request_->save_path || checkpoint_) && pattern_.generation() != start_;
  }

  // Macrocell holds any pattern, and RLE takes less memory to write. The file goes beside the file
  // that was meant, or else wherever it can.
  void rescue(Error& error) const {
    namespace fs = std::filesystem;
    const std::string meant =
        request_->save_path ? *request_->save_path : *request_->checkpoint_path;
    std::string name = is_stream(meant) ? "hashlife" : fs::path(meant).filename();
    name.resize(name.size() - pattern_extension(name).size());
    std::error_code unknown;
    for (const fs::path& folder : {is_stream(meant) ? fs::path() : fs::path(meant).parent_path(),
                                   fs::path(), fs::temp_directory_path(unknown)}) {
      for (const char* extension : {".mc", ".rle.gz"}) {
        const std::string path = rescue_path(folder / (name + extension));
        if (error_from([&] { request_->selection.of(pattern_).save(path); })) continue;
        return error.add_to_message(
            absl::StrCat("; generation ", pattern_.generation().str(), " is saved in ", path));
      }
    }
  }

  Record record_at(const BigInt& generation) {
    // A checkpoint keeps only answers about the whole pattern.
    const bool kept = checkpoint_ && request_->selection.is_everything();
    if (const auto known = kept ? checkpoint_->answer(generation) : std::nullopt) return *known;
    go_to(generation);
    Record record = record_of(request_->selection.of(pattern_));
    if (kept) checkpoint_->note(record);
    if (checkpoint_) checkpoint_->note(pattern_);
    return record;
  }

  void go_to(const BigInt& goal) {
    if (checkpoint_ && checkpoint_->latest().generation() <= goal) pattern_ = checkpoint_->latest();
    const auto tell = [&](const Pattern& reached) {
      if (*progress_) (*progress_)(reached.generation(), goal);
    };
    const auto visit = [&](const Pattern& reached) {
      pattern_ = reached;
      tell(reached);
      // The goal is noted after its record, or a kill between the two would lose the record.
      if (checkpoint_ && reached.generation() < goal) checkpoint_->note(reached);
    };
    tell(pattern_);
    pattern_ = Pattern(pattern_).advance(goal - pattern_.generation(),
                                         {visit, request_->checkpoint_every});
  }

  const Request* request_;
  const Progress* progress_;
  Pattern pattern_;
  BigInt start_;
  std::optional<Checkpoint> checkpoint_;
  bool saving_ = false;
  bool saved_ = false;
};

void check_request(const Request& request) {
  if (request.until && request.checkpoint_path)
    throw Error(Failure::kUsage,
                "a checkpoint cannot keep the progress of a search for a condition");
  if (!request.save_path) return;
  check_save_path(*request.save_path);
  if (request.checkpoint_path && is_same_file(*request.save_path, *request.checkpoint_path)) {
    throw Error(Failure::kUsage, "the checkpoint and the output must be two files");
  }
}

// A pattern may replace its own file, but not the others that are in it.
Pattern load_input(const Universe& universe, const Request& request) {
  if (!request.save_path) return universe.load(request.path, request.rules);
  const auto [file, number] = file_and_number(request.path);
  if (file == "-" || !is_same_file(file, *request.save_path))
    return universe.load(request.path, request.rules);
  if (number <= 1) {
    ReadContext context;
    Pattern first = Pattern::State::read(universe, [&, &path = file](Store& store) {
      return read_pattern(store, path, request.rules, context);
    });
    if (!context.more_follow) return first;
  }
  throw Error(Failure::kUsage, "saving to " + file + " would lose the other patterns in it");
}

void run_evaluation(const Pattern& pattern, const Request& request,
                    absl::FunctionRef<void(const Record&)> report, const Progress& progress) {
  Evaluation evaluation(pattern, request, progress);
  try {
    evaluation.run(report);
  } catch (Error& error) {
    evaluation.keep_progress(error);
    throw;
  }
}

}  // namespace

Watch watch_for(const Progress& progress, const BigInt& goal) {
  if (!progress) return {};
  return {[&](const Pattern& reached) { progress(reached.generation(), goal); }};
}

Record record_of(const Pattern& pattern) {
  return {pattern.rule(), pattern.generation(), pattern.population(), pattern.bounding_box(),
          pattern.digest()};
}

void evaluate(const Universe& universe, const Request& request,
              absl::FunctionRef<void(const Record&)> report, const Progress& progress) {
  check_request(request);
  run_evaluation(load_input(universe, request), request, report, progress);
}

void evaluate(const Pattern& pattern, const Request& request,
              absl::FunctionRef<void(const Record&)> report, const Progress& progress) {
  check_request(request);
  run_evaluation(pattern, request, report, progress);
}

}  // namespace hashlife
