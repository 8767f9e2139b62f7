#pragma once

#include <absl/functional/function_ref.h>

#include <chrono>
#include <cstddef>
#include <functional>
#include <optional>

#include "engine/api/universe.h"
#include "engine/jobs/file_list.h"

namespace hashlife {

struct BatchSettings {
  // For the batch as a whole.
  Settings engine;
  // Files at once; 0 for one to a thread. A small memory allows fewer.
  int jobs = 0;
  // For each file.
  std::optional<std::chrono::microseconds> timeout;
  // The files before this one are passed over.
  std::size_t first_file = 0;
};

// What a batch does with each file.
class BatchJob {
 public:
  // Passes on one answer. It is called on the batch's own thread, in the order of the files.
  using Delivery = std::function<void()>;
  using Post = absl::FunctionRef<void(Delivery)>;

  virtual ~BatchJob() = default;

  // Runs on several threads at once, and may throw. It may be run again for the same file, and
  // must then post the same answers; each is delivered once.
  virtual void work(const Universe& universe, std::size_t file, Post post) = 0;

  // Follows a file's deliveries, on the same thread.
  virtual void finish(std::size_t file, const std::optional<Error>& failure) = 0;
};

// Does the job for each file, side by side. A file that fails costs the others nothing, and one
// that runs out of its share of the memory is run again alone. Throws what the Control, a delivery
// or finish() does.
void run_batch(const FileList& files, const BatchSettings& settings, BatchJob& job);

}  // namespace hashlife
