#include "engine/jobs/batch.h"

#include "engine/jobs/scheduler.h"

namespace hashlife {

void run_batch(const FileList& files, const BatchSettings& settings, BatchJob& job) {
  run_tasks(files.size(), settings, [&](std::size_t file, const Control& /*reading*/) {
    return Task{[&files, &job, file](const Universe& universe, BatchJob::Post post) {
                  if (const auto problem = files.problem(file)) throw Error(*problem);
                  job.work(universe, file, post);
                  return nullptr;
                },
                std::bind_front(&BatchJob::finish, &job, file)};
  });
}

}  // namespace hashlife
