// Usage: hashlife_critical_path FILE GENERATIONS [RULE]
//
// Shows the most that many cores could gain on a job, on a machine that lacks them. The engine
// forks as it would for 32 threads, but the TaskArena below runs the tasks one after another and
// times them. It prints the seconds of all the work, of the longest chain of it, and the least that
// 8 and 32 cores would take. Loading, counting and the pauses are all included.
#include <hashlife.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <iostream>
#include <limits>
#include <utility>

#include "engine/threads/task_arena.h"

namespace hashlife {
namespace {

// With no limit on the cores, the time is the critical path.
constexpr std::array<double, 4> kCores = {1, std::numeric_limits<double>::infinity(), 8, 32};
// The least seconds with each of those.
using Times = std::array<double, kCores.size()>;

class Stopwatch {
 public:
  // The times of an action, apart from any pauses within it.
  Times time(absl::FunctionRef<void()> action) {
    lap();
    const Times outer = std::exchange(current_, {});
    action();
    lap();
    return std::exchange(current_, outer);
  }

  void add(const Times& times) { add_to(current_, times); }
  // A pause holds up every thread, so no other work can hide it.
  void add_pause(const Times& times) { add_to(pauses_, times); }
  [[nodiscard]] const Times& pauses() const { return pauses_; }

 private:
  using Clock = std::chrono::steady_clock;

  static void add_to(Times& sum, const Times& more) {
    std::ranges::transform(sum, more, sum.begin(), std::plus());
  }
  void lap() {
    const Clock::time_point now = Clock::now();
    const std::chrono::duration<double> passed = now - std::exchange(last_, now);
    for (double& seconds : current_) seconds += passed.count();
  }

  Clock::time_point last_ = Clock::now();
  Times current_{};
  Times pauses_{};
};

Stopwatch& stopwatch() {
  static Stopwatch only;
  return only;
}

}  // namespace

struct TaskArena::State {};
struct TaskArena::Meeting::Flag {};

TaskArena::TaskArena(std::size_t /*count*/) {}
TaskArena::~TaskArena() = default;
TaskArena::Meeting::Meeting() = default;
TaskArena::Meeting::~Meeting() = default;

// NOLINTBEGIN(readability-convert-member-functions-to-static)
void TaskArena::enter(absl::FunctionRef<void()> work) { work(); }

// A fork takes as long as its longest task, and no less than an even share of them all.
void TaskArena::fork(std::size_t count, WorkerId id, Task task) {
  Times least{};
  double work = 0;
  for (std::size_t index = 0; index < count; ++index) {
    const Times own = stopwatch().time([&] { task(index, id); });
    work += own.front();
    for (std::size_t i = 0; i < least.size(); ++i)
      least[i] = std::max({least[i], own[i], work / kCores[i]});
  }
  stopwatch().add(least);
}

void TaskArena::Meeting::attend(absl::FunctionRef<void()> work) {
  stopwatch().add_pause(stopwatch().time(work));
}
// NOLINTEND(readability-convert-member-functions-to-static)

}  // namespace hashlife

int main(int count, char** arguments) {
  using hashlife::stopwatch;
  if (count < 3) return 2;
  hashlife::Request request = {.path = arguments[1],
                               .generations = hashlife::Generations({arguments[2]})};
  if (count > 3) request.rules.rule = arguments[3];
  const auto times = stopwatch().time([&] {
    evaluate(hashlife::Universe({.threads = 32}), request,
             [](const hashlife::Record& /*record*/) {});
  });
  for (std::size_t i = 0; i < times.size(); ++i)
    std::cout << times[i] + stopwatch().pauses()[i] << "\n";
}
