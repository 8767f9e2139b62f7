#pragma once

#include <absl/functional/function_ref.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "engine/jobs/selection.h"

namespace hashlife {

struct Request {
  // As for Universe::load().
  std::string path;
  RuleOptions rules;
  Generations generations;
  // How many generations at the start of the list to skip without reporting them.
  std::size_t passed_over = 0;
  // The file in which to save the last generation.
  std::optional<std::string> save_path;
  // A macrocell file that keeps the progress. Repeating the request resumes from it.
  std::optional<std::string> checkpoint_path;
  // The time between checkpoints. By default a minute, or longer if writing one is slow.
  std::optional<std::chrono::microseconds> checkpoint_every;
  // What the records and the saved file cover.
  Selection selection;
  // If set, only the first generation at which it holds is reported and saved. If there is none,
  // that is Failure::kNeverMet.
  std::optional<Condition> until;
};

// What a pattern is at one generation.
struct Record {
  std::string rule;
  BigInt generation;
  BigInt population;
  std::optional<Rect> bounding_box;
  std::string digest;
};

Record record_of(const Pattern& pattern);

// Called whenever the whole pattern has reached a generation on its way to `goal`.
using Progress = std::function<void(const BigInt& reached, const BigInt& goal)>;
// Tells `progress`, if that is set. Both arguments must outlive the watch.
Watch watch_for(const Progress& progress, const BigInt& goal);

// Reports each generation as soon as it is reached, and then saves the last. Throws Error; the
// records that were reported before that are still valid.
void evaluate(const Universe& universe, const Request& request,
              absl::FunctionRef<void(const Record&)> report, const Progress& progress = {});
// The same for a pattern that is already loaded. The request's path and rules are not used.
void evaluate(const Pattern& pattern, const Request& request,
              absl::FunctionRef<void(const Record&)> report, const Progress& progress = {});

}  // namespace hashlife
