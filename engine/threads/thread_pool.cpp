#include "engine/threads/thread_pool.h"

#include <algorithm>
#include <thread>
#include <utility>

namespace hashlife {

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

void ThreadPool::run_tasks(WorkerId id, std::size_t count, Task task) {
  park(id);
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

// This thread sets its flag and then reads the signal; a pause sets the signal and then reads the
// flags. All four are sequentially consistent, so at least one side sees the other.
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
  if (pieces < 2 || !has_help()) return task(0, count);
  const auto fork_pieces = [&] {
    arena_.fork(pieces, id, [&](std::size_t piece, WorkerId /*own_id*/) {
      task(count * piece / pieces, count * (piece + 1) / pieces);
    });
  };
  // Entering again would let this thread take up the tasks that wait for the pause to end.
  forked_ ? fork_pieces() : arena_.enter(fork_pieces);
}

}  // namespace hashlife
