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
  // The memory and the threads, which all the files share.
  Settings engine;
  // How many files run at once; 0 means one for each thread. Fewer run if memory is short.
  int jobs = 0;
  // The time limit for each file.
  std::optional<std::chrono::microseconds> timeout;
  // The files before this one are passed over.
  std::size_t first_file = 0;
};

// What a batch does with each file.
class BatchJob {
 public:
  // A function that outputs one answer. work() posts it, and it is called later on the thread that
  // called run_batch(), in the order of the files.
  using Delivery = std::function<void()>;
  using Post = absl::FunctionRef<void(Delivery)>;

  virtual ~BatchJob() = default;

  // Runs on several threads at once, and may throw. It may be run again for the same file, and
  // must then post the same answers; each is delivered once.
  virtual void work(const Universe& universe, std::size_t file, Post post) = 0;

  // Called after a file's last delivery, on the same thread as the deliveries.
  virtual void finish(std::size_t file, const std::optional<Error>& failure) = 0;
};

// Does the job for each file, side by side. A file that fails costs the others nothing, and one
// that runs out of its share of the memory is run again alone. Throws what the Control, a delivery
// or finish() does.
void run_batch(const FileList& files, const BatchSettings& settings, BatchJob& job);

}  // namespace hashlife
