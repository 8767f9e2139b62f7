#pragma once

#include <memory>

#include "engine/jobs/batch.h"

namespace hashlife {

class TaskSeries;

// The work on one file of a batch, or on one of the patterns in it.
struct Task {
  // As BatchJob::work(). If it finds that a file holds many patterns, it posts nothing and returns
  // their tasks, which take its place.
  std::function<std::unique_ptr<TaskSeries>(const Universe&, BatchJob::Post)> work;
  // As BatchJob::finish().
  std::function<void(const std::optional<Error>& failure)> finish;
};

class TaskSeries {
 public:
  virtual ~TaskSeries() = default;
  // One thread calls it at a time, and it may block. An error ends the whole batch.
  virtual std::optional<Task> next() = 0;
};

// Runs the task of each file from settings.first_file on, as run_batch() describes. A series should
// heed `reading`, which stops when the batch does.
void run_tasks(std::size_t files, const BatchSettings& settings,
               absl::FunctionRef<Task(std::size_t file, const Control& reading)> task_of);

}  // namespace hashlife
