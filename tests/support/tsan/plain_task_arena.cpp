// TaskArena on plain threads, for the thread sanitizer, which cannot see into oneTBB.
#include "engine/threads/task_arena.h"

#include <atomic>
#include <mutex>
#include <thread>
#include <vector>

namespace hashlife {

struct TaskArena::State {
  explicit State(std::size_t count) : taken(count) {}
  // For each worker id, whether a helper thread holds it. Worker id 0 is kept for the outside
  // thread.
  std::vector<std::atomic<bool> > taken;
};

void TaskArena::enter(absl::FunctionRef<void()> work) { work(); }

void TaskArena::fork(std::size_t count, WorkerId id, Task task) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&](WorkerId own_id) {
    for (std::size_t index = next++; index < count; index = next++) task(index, own_id);
  };
  std::vector<std::thread> helpers;
  for (std::size_t free = 1; free < state_->taken.size() && helpers.size() + 1 < count; ++free) {
    if (state_->taken[free].exchange(true)) continue;
    std::thread helper = std::thread([&, free] {
      work(free);
      state_->taken[free] = false;
    });
    helpers.push_back(std::move(helper));
  }
  work(id);
  for (std::thread& helper : helpers) helper.join();
}

struct TaskArena::Meeting::Flag {
  std::once_flag once;
};

void TaskArena::Meeting::attend(absl::FunctionRef<void()> work) {
  std::call_once(flag_->once, work);
}

TaskArena::TaskArena(std::size_t count) : state_(std::make_unique<State>(count)) {}
TaskArena::~TaskArena() = default;
TaskArena::Meeting::Meeting() : flag_(std::make_unique<Flag>()) {}
TaskArena::Meeting::~Meeting() = default;

}  // namespace hashlife
