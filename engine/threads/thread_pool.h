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

// The threads of one universe. They share tables that can be grown or collected only during a
// pause, when no thread is working on anything else.
//
// A thread is either working or parked. A working thread must call poll() often. A parked thread is
// idle, waiting for the tasks that it forked, or attending a pause, and it must have left all the
// ids of its squares where the collector can find them.
class ThreadPool {
 public:
  using Task = absl::FunctionRef<void(std::size_t index, WorkerId id)>;

  explicit ThreadPool(std::size_t size, const Control* control = nullptr);

  [[nodiscard]] std::size_t size() const { return working_.size(); }
  // Whether a fork would find cores for other threads.
  [[nodiscard]] bool has_idle_cores() const {
    return size() > 1 && (control_ == nullptr || !control_->cores_busy());
  }
  // Whether a fork is in progress, so that other threads may be at work. A thread can rely on the
  // answer until its own next fork.
  [[nodiscard]] bool forked() const { return forked_; }

  // Whether there are fewer tasks than threads just now.
  [[nodiscard]] bool has_idle_threads() const { return tasks_.load(kRelaxed) < size(); }

  // Runs tasks 0 to count - 1 and waits for them. `id` is the caller's worker id. If a task throws,
  // the others stop at their next poll, and this rethrows the first exception.
  void fork(WorkerId id, std::size_t count, Task task);

  // A point at which this thread may be paused, or made to throw what another has thrown.
  void poll(WorkerId id) {
    if (signals_.load(kRelaxed) != 0) heed_signals(id);
  }

  // Does `work` while no other thread is working. It is given a ParallelFor, through which the
  // waiting threads can help.
  void pause(WorkerId id, absl::FunctionRef<void(ParallelFor)> work);

 private:
  struct Pause;
  struct alignas(64) Flag {
    std::atomic<bool> set = false;
  };
  // The bits of signals_: a pause has been requested, and a task has thrown.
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
  // Those that run or wait for a thread. One that has forked counts again once its own tasks are
  // done.
  alignas(64) std::atomic<std::size_t> tasks_ = 1;
};

}  // namespace hashlife
