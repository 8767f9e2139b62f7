#pragma once

#include <absl/functional/function_ref.h>

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "engine/api/universe.h"
#include "engine/jobs/generations.h"

namespace hashlife {

struct Request {
  // As for Universe::load().
  std::string path;
  RuleOptions rules;
  Generations generations;
  // So many of the first are not reported.
  std::size_t passed_over = 0;
  // Where the last generation goes.
  std::optional<std::string> save_path;
  // A macrocell file that keeps the progress, and from which the same request goes on.
  std::optional<std::string> checkpoint_path;
  // By default a minute, or longer where writing takes much of that.
  std::optional<std::chrono::microseconds> checkpoint_every;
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

// Hears of each generation that the pattern passes as a whole, and of the one that it makes for.
using Progress = std::function<void(const BigInt& reached, const BigInt& goal)>;

// Reports each generation as soon as it is reached, and then saves the last. Throws Error; the
// records reported before that stand.
void evaluate(const Universe& universe, const Request& request,
              absl::FunctionRef<void(const Record&)> report, const Progress& progress = {});

}  // namespace hashlife
