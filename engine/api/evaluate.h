#pragma once

#include <absl/functional/function_ref.h>

#include <optional>
#include <string>

#include "engine/api/generations.h"
#include "engine/api/universe.h"

namespace hashlife {

struct Request {
  // A file, or "-" for standard input.
  std::string path;
  // Replaces the file's own.
  std::optional<std::string> rule;
  Generations generations;
  // Where the last generation goes.
  std::optional<std::string> save_path;
};

// What a pattern is at one generation.
struct Record {
  std::string rule;
  BigInt generation;
  BigInt population;
  std::optional<Rect> bounding_box;
  std::string digest;
};

// Reports each generation as soon as it is reached, and then saves the last. Throws Error; the
// records reported before that stand.
void evaluate(const Universe& universe, const Request& request,
              absl::FunctionRef<void(const Record&)> report);

}  // namespace hashlife
