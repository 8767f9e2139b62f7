#pragma once

#include <absl/functional/function_ref.h>

#include <cstddef>
#include <memory>

namespace hashlife {

// Numbers the threads of a pool from 0.
using WorkerId = std::size_t;

// The one seam to oneTBB. The thread sanitizer cannot see into that library, so its build puts
// plain threads behind the same calls (HASHLIFE_PLAIN_THREADS). No task may throw.
class TaskArena {
 public:
  // `id` is below the thread count, and no two threads have the same one at once. The thread that
  // calls from outside has id 0. While it waits for its own tasks, a thread may run others.
  using Task = absl::FunctionRef<void(std::size_t index, WorkerId id)>;

  // No thread starts before the first fork.
  explicit TaskArena(std::size_t count);
  TaskArena(const TaskArena&) = delete;
  TaskArena& operator=(const TaskArena&) = delete;
  ~TaskArena();

  // Gives an outside thread its id for the time of `work`.
  void enter(absl::FunctionRef<void()> work);

  // Runs tasks 0 to count - 1 and waits for them. `id` is the caller's.
  void fork(std::size_t count, WorkerId id, Task task);

  // Runs `work` on one of the threads that call. The others wait, and help with what it forks.
  class Meeting {
   public:
    Meeting();
    Meeting(const Meeting&) = delete;
    Meeting& operator=(const Meeting&) = delete;
    ~Meeting();

    void attend(absl::FunctionRef<void()> work);

   private:
    struct Flag;
    std::unique_ptr<Flag> flag_;
  };

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hashlife
