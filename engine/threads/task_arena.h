#pragma once

#include <absl/functional/function_ref.h>

#include <cstddef>
#include <memory>

namespace hashlife {

// Numbers the threads of a pool from 0.
using WorkerId = std::size_t;

// Runs tasks on several threads. This is the only code that uses oneTBB. The thread sanitizer
// cannot see into that library, so its build puts plain threads behind the same calls
// (in tests/support/tsan). No task may throw.
class TaskArena {
 public:
  // A task is given the worker id of the thread that runs it. That is below the thread count, and
  // no two threads have the same one at once. The thread that calls from outside has worker id 0.
  // While a thread waits for its own tasks, it may run others.
  using Task = absl::FunctionRef<void(std::size_t index, WorkerId id)>;

  // No thread starts before the first fork.
  explicit TaskArena(std::size_t count);
  ~TaskArena();

  // Runs `work` on the calling thread, which joins the arena as worker 0 until that returns.
  void enter(absl::FunctionRef<void()> work);

  // Runs tasks 0 to count - 1 and waits for them. `id` is the caller's worker id.
  void fork(std::size_t count, WorkerId id, Task task);

  // Lets several threads wait for one piece of work. Of the threads that call attend(), just one
  // runs its `work`. The others wait until that is done, and may help with the tasks that it forks.
  class Meeting {
   public:
    Meeting();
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
