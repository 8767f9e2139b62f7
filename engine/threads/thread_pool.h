#pragma once

#include <absl/functional/function_ref.h>

#include <atomic>
#include <cstddef>
#include <exception>
#include <memory>
#include <mutex>
#include <vector>

#include "engine/core/control.h"
#include "engine/core/parallel_for.h"
#include "engine/threads/task_arena.h"

namespace hashlife {

// The threads of one universe, and the pauses in which one of them may grow or collect the shared
// tables. A thread is either working, and then polls often, or parked: idle, waiting on a join or
// attending a pause. A parked thread has all its ids where the collector finds them.
class ThreadPool {
 public:
  using Task = absl::FunctionRef<void(std::size_t index, WorkerId id)>;

  explicit ThreadPool(std::size_t size, const Control* control = nullptr);

  [[nodiscard]] std::size_t size() const { return working_.size(); }
  // Whether a fork would find cores for other threads.
  [[nodiscard]] bool has_help() const {
    return size() > 1 && (control_ == nullptr || !control_->cores_busy());
  }
  // Whether other threads may be at work. It cannot change under a thread until that thread forks.
  [[nodiscard]] bool forked() const { return forked_; }

  // Runs the tasks and waits. If any throws, all stop at their next poll, and this throws the same.
  void fork(WorkerId id, std::size_t count, Task task);

  // A point at which this thread may be paused, or made to throw what another has thrown.
  void poll(WorkerId id) {
    if (signals_.load(kRelaxed) != 0) heed_signals(id);
  }

  // Does `work` while no other thread is working. Those that wait help with what it spreads.
  void pause(WorkerId id, absl::FunctionRef<void(ParallelFor)> work);

 private:
  struct Pause;
  struct alignas(64) Flag {
    std::atomic<bool> set = false;
  };
  static constexpr unsigned kPausing = 1;
  static constexpr unsigned kFailed = 2;

  void run_tasks(WorkerId id, std::size_t count, Task task);
  void heed_signals(WorkerId id);
  void park(WorkerId id) { working_[id].set.store(false, std::memory_order_release); }
  void resume(WorkerId id);
  void attend(WorkerId id, Pause& pause);
  void parallel_for(WorkerId id, std::size_t count, RangeTask task);
  void throw_if_failed();

  const Control* control_;
  TaskArena arena_;
  std::vector<Flag> working_;
  bool forked_ = false;
  std::atomic<unsigned> signals_ = 0;
  std::mutex mutex_;  // Guards the next two; taken only for a pause or a failure.
  std::shared_ptr<Pause> pause_;
  std::exception_ptr failure_;
};

}  // namespace hashlife
