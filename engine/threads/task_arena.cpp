#include "engine/threads/task_arena.h"

#include "engine/core/try_thread.h"

#include <oneapi/tbb/collaborative_call_once.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <mutex>
#include <vector>

namespace hashlife {

namespace {

// Whether the system allows `wanted` more threads at once. oneTBB ends the process if it fails to
// start a thread, so this finds out beforehand by starting that many.
bool can_start(std::size_t wanted) {
  std::mutex gate;
  std::unique_lock closed(gate);
  std::vector<std::thread> threads;
  threads.reserve(wanted);
  while (threads.size() < wanted) {
    std::thread thread = try_thread([&gate] { const std::scoped_lock pass(gate); });
    if (!thread.joinable()) break;
    threads.push_back(std::move(thread));
  }
  closed.unlock();
  for (std::thread& thread : threads) thread.join();
  return threads.size() == wanted;
}

}  // namespace

struct TaskArena::State {
  explicit State(std::size_t threads) : count(threads) {}
  std::size_t count;
  tbb::task_arena arena;
};

void TaskArena::enter(absl::FunctionRef<void()> work) {
  if (!state_->arena.is_active())
    state_->arena.initialize(can_start(state_->count) ? static_cast<int>(state_->count) : 1);
  state_->arena.execute(work);
}

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): the other build's is not.
void TaskArena::fork(std::size_t count, WorkerId /*id*/, Task task) {
  // The context is isolated, because otherwise the loop would silently skip tasks if our caller
  // were inside a oneTBB task group that had been cancelled.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_for(
      std::size_t{0}, count,
      [&](std::size_t index) {
        task(index, static_cast<std::size_t>(tbb::this_task_arena::current_thread_index()));
      },
      tbb::simple_partitioner(), context);
}

struct TaskArena::Meeting::Flag {
  tbb::collaborative_once_flag once;
};

void TaskArena::Meeting::attend(absl::FunctionRef<void()> work) {
  tbb::collaborative_call_once(flag_->once, work);
}

TaskArena::TaskArena(std::size_t count) : state_(std::make_unique<State>(count)) {}
TaskArena::~TaskArena() = default;
TaskArena::Meeting::Meeting() : flag_(std::make_unique<Flag>()) {}
TaskArena::Meeting::~Meeting() = default;

}  // namespace hashlife
