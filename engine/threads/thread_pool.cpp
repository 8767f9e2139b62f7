#include "engine/threads/thread_pool.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace hashlife {

// A request to pause. Any thread that attends it may be the one to do the work, so an exception is
// kept here for the thread that asked.
struct ThreadPool::Pause {
  explicit Pause(absl::FunctionRef<void(ParallelFor)> what) : work(what) {}

  absl::FunctionRef<void(ParallelFor)> work;
  TaskArena::Meeting meeting;
  std::exception_ptr failure;
};

ThreadPool::ThreadPool(std::size_t size, const Control* control)
    : control_(control), arena_(size), working_(size) {}

void ThreadPool::fork(WorkerId id, std::size_t count, Task task) {
  if (forked_) {
    run_tasks(id, count, task);
    resume(id);
    throw_if_failed();
    return;
  }
  arena_.enter([&] {
    forked_ = true;
    run_tasks(id, count, task);
  });
  forked_ = false;
  signals_ = 0;
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

// Leaves the calling thread parked. Each thread counts as working only while it is in a task.
void ThreadPool::run_tasks(WorkerId id, std::size_t count, Task task) {
  park(id);
  std::atomic<std::size_t> unfinished = count;
  tasks_ += count - 1;
  arena_.fork(count, id, [&](std::size_t index, WorkerId own_id) {
    resume(own_id);
    try {
      throw_if_failed();
      task(index, own_id);
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_) failure_ = std::current_exception();
      signals_ |= kFailed;
    }
    if (--unfinished != 0) --tasks_;
    park(own_id);
  });
}

void ThreadPool::throw_if_failed() {
  if ((signals_.load(std::memory_order_acquire) & kFailed) == 0) return;
  const std::scoped_lock lock(mutex_);
  std::rethrow_exception(failure_);
}

void ThreadPool::heed_signals(WorkerId id) {
  resume(id);
  throw_if_failed();
}

// Marks this thread as working, after attending any pause that has been requested.
//
// No thread can work during a pause: this thread sets its flag and then reads the signal, while a
// pause sets the signal and then reads the flags. All four accesses are sequentially consistent, so
// at least one side sees the other.
void ThreadPool::resume(WorkerId id) {
  for (;;) {
    working_[id].set = true;
    if ((signals_ & kPausing) == 0) return;
    park(id);
    std::unique_lock lock(mutex_);
    const std::shared_ptr<Pause> pause = pause_;
    lock.unlock();
    if (pause) attend(id, *pause);
  }
}

// One of the attending threads waits until all are parked, does the pause's work and ends the
// pause.
void ThreadPool::attend(WorkerId id, Pause& pause) {
  pause.meeting.attend([&] {
    for (const Flag& working : working_) {
      while (working.set) std::this_thread::yield();
    }
    try {
      pause.work([&](std::size_t count, RangeTask task) { parallel_for(id, count, task); });
    } catch (...) {
      pause.failure = std::current_exception();
    }
    const std::scoped_lock lock(mutex_);
    pause_ = nullptr;
    signals_ &= ~kPausing;
  });
}

void ThreadPool::pause(WorkerId id, absl::FunctionRef<void(ParallelFor)> work) {
  if (!forked_) {
    work([&](std::size_t count, RangeTask task) { parallel_for(id, count, task); });
    return;
  }
  const auto own = std::make_shared<Pause>(work);
  // Only one pause can be pending. If another thread asked first, attend its pause and try again.
  for (bool called = false; !called;) {
    {
      const std::scoped_lock lock(mutex_);
      called = pause_ == nullptr;
      if (called) pause_ = own;
      signals_ |= kPausing;
    }
    resume(id);
  }
  if (own->failure) std::rethrow_exception(own->failure);
}

void ThreadPool::parallel_for(WorkerId id, std::size_t count, RangeTask task) {
  constexpr std::size_t kLeastPiece = 16384;
  const std::size_t pieces = std::min(count / kLeastPiece, 4 * size());
  if (pieces < 2 || !has_idle_cores()) return task(0, count);
  const auto fork_pieces = [&] {
    arena_.fork(pieces, id, [&](std::size_t piece, WorkerId /*own_id*/) {
      task(count * piece / pieces, count * (piece + 1) / pieces);
    });
  };
  // Within a fork this thread is in the arena already. Entering again would let it pick up tasks of
  // that fork, which would wait for the very pause that it is running.
  forked_ ? fork_pieces() : arena_.enter(fork_pieces);
}

}  // namespace hashlife
