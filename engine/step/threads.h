#pragma once

#include <absl/functional/function_ref.h>

#include <cstddef>
#include <memory>

namespace hashlife {

// The one seam to oneTBB. The thread sanitizer cannot see into that library, so its build puts
// plain threads behind the same calls (HASHLIFE_PLAIN_THREADS). No task may throw.
class Threads {
 public:
  // `seat` is below the thread count, and no two threads have the same one at once. The thread that
  // calls from outside has seat 0. While it waits for its own tasks, a thread may run others.
  using Task = absl::FunctionRef<void(std::size_t index, std::size_t seat)>;

  // No thread starts before the first fork.
  explicit Threads(std::size_t count);
  Threads(const Threads&) = delete;
  Threads& operator=(const Threads&) = delete;
  ~Threads();

  // Gives an outside thread its seat for the time of `work`.
  void enter(absl::FunctionRef<void()> work);

  // Runs tasks 0 to count - 1 and waits for them. `seat` is the caller's.
  void fork(std::size_t count, std::size_t seat, Task task);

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
  struct Pool;
  std::unique_ptr<Pool> pool_;
};

}  // namespace hashlife
