#include "engine/jobs/scheduler.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <new>
#include <thread>
#include <utility>
#include <vector>

#include "engine/core/machine.h"
#include "engine/core/try_thread.h"

#ifdef __GLIBC__
#include <malloc.h>
#include <limits>
#include <map>
#include <set>
#endif

namespace hashlife {
namespace {

using TaskOf = absl::FunctionRef<Task(std::size_t file, const Control& reading)>;

// Runs tasks in parallel, and delivers their answers in order.
//
// A runner is a thread with a universe of its own, which takes one task after another. A round is
// the lifetime of one set of runners, which share the memory equally. The head is the first task
// that is not yet delivered. If the head has run out of its share of the memory, the round ends
// early: the other tasks are cancelled, to be run again later, and the head gets a round to itself.
class Scheduler {
 public:
  Scheduler(std::size_t files, const BatchSettings& settings, TaskOf task_of)
      : task_of_(task_of),
        files_(files),
        control_(settings.engine.control),
        reading_(control_),
        timeout_(settings.timeout),
        threads_(settings.engine.threads > 0 ? settings.engine.threads : usable_cores()),
        memory_(settings.engine.memory > 0 ? settings.engine.memory : default_memory()),
        most_held_(std::clamp<std::size_t>(memory_ / 16 / kAnswerBytes, 16, 4096)),
        shared_memory_(memory_ - std::min(most_held_ * kAnswerBytes, memory_ / 2)),
        most_runners_(std::clamp<std::size_t>(shared_memory_ / kLeastShare, 1,
                                              settings.jobs > 0 ? settings.jobs : threads_)),
        next_file_(settings.first_file) {}

  void run() {
    while (!finished()) {
      alone_.reset();
      if (!window_.empty() && window_.begin()->second.stage == Stage::kNeedsAllMemory) {
        alone_ = window_.begin()->first;
        reopen(window_.begin());
      }
      run_round();
    }
  }

 private:
  using Clock = Control::Clock;
  using Lock = std::unique_lock<std::mutex>;
  // The file, and the number within its series or else 0. The rest of a series lies after all that
  // has been taken from it.
  using Place = std::pair<std::size_t, std::int64_t>;
  static constexpr std::int64_t kRestOfSeries = std::numeric_limits<std::int64_t>::max();

  // Enough for a record whose numbers all have the most digits.
  static constexpr std::size_t kAnswerBytes = std::size_t{8} << 10;
  // File buffers and a stack, which lie outside a universe's budget.
  static constexpr std::size_t kRunnerBytes = std::size_t{2} << 20;
  static constexpr std::size_t kLeastShare = std::size_t{8} << 20;
  // A universe keeps unused squares until memory runs short, so a runner shrinks its universe after
  // this much work or this many tasks. Tiny patterns run fastest in tables that fit the processor's
  // cache.
  static constexpr std::chrono::milliseconds kWorkPerShrink{100};
  static constexpr std::size_t kTasksPerShrink = 128;
  static constexpr std::chrono::milliseconds kControlPoll{50};

  enum class Stage : std::uint8_t { kWaiting, kRunning, kNeedsAllMemory, kDone };

  // A task that has been started but not fully delivered, or the rest of a series.
  struct Pending {
    Task task;
    Stage stage = Stage::kRunning;
    std::unique_ptr<TaskSeries> series;
    std::int64_t taken = 0;                // From the series.
    std::vector<BatchJob::Delivery> held;  // The answers that still wait.
    // How many answers it has posted over all attempts. A new attempt skips that many.
    std::size_t posted = 0;
    std::optional<Error> failure;
  };
  using Entry = std::map<Place, Pending>::iterator;

  struct Runner {
    Control control;
    std::thread thread;
  };

  [[nodiscard]] bool finished() const { return window_.empty() && next_file_ >= files_; }

  void run_round() {
    const bool endless = std::ranges::any_of(
        open_, [](const Place& place) { return place.second == kRestOfSeries; });
    const std::size_t tasks = endless ? most_runners_ : files_ - next_file_ + open_.size();
    const std::size_t count = alone_ ? 1 : std::clamp<std::size_t>(tasks, 1, most_runners_);
    const std::size_t share = (shared_memory_ - (count - 1) * kRunnerBytes) / count;
    stopping_ = unthreaded_ = round_over_ = false;
    runners_ = std::vector<Runner>(count);
    set_busy_runners(count);
    const absl::Cleanup stop = [this, earlier = std::uncaught_exceptions()] {
      // A series cannot start again, so only the end of the whole batch interrupts it.
      if (std::uncaught_exceptions() > earlier) reading_.cancel();
      stop_runners();
    };
    std::size_t started = 0;
    for (Runner& runner : runners_) {
      runner.thread = try_thread([this, &runner, share] { take_tasks(runner.control, share); });
      started += runner.thread.joinable() ? 1 : 0;
    }
    // Where no thread can be started, this one runs a round of one task, and delivers each answer
    // at once.
    if (started == 0) {
      unthreaded_ = true;
      Control own(control_);
      take_tasks(own, shared_memory_);
    }
    while (deliver() && (!unthreaded_ || head_is_ready())) {
    }
  }

  void stop_runners() {
    {
      const Lock lock(mutex_);
      stopping_ = true;
    }
    room_.notify_all();
    for (Runner& runner : runners_) runner.control.cancel();
    for (Runner& runner : runners_) {
      if (runner.thread.joinable()) runner.thread.join();
    }
#ifdef __GLIBC__
    // What the runners freed would stay resident beside the next round's memory.
    malloc_trim(0);
#endif
  }

  [[nodiscard]] bool head_is_ready() const {
    if (window_.empty()) return false;
    const Pending& head = window_.begin()->second;
    return !head.held.empty() || head.stage == Stage::kNeedsAllMemory || head.stage == Stage::kDone;
  }

  // Waits briefly for the head, and delivers the answers that it has ready. Returns false if the
  // round is over.
  bool deliver() {
    Lock lock(mutex_);
    news_.wait_for(lock, kControlPoll,
                   [this] { return round_over_ || unthreaded_ || head_is_ready(); });
    if (control_ != nullptr) control_->check();
    if (!head_is_ready()) return !round_over_;

    Pending& head = window_.begin()->second;
    const auto deliveries = std::exchange(head.held, {});
    held_ -= deliveries.size();
    round_over_ |= head.stage == Stage::kNeedsAllMemory;
    const auto done = head.stage == Stage::kDone ? window_.extract(window_.begin())
                                                 : decltype(window_)::node_type();
    round_over_ |= done && (alone_ || finished());
    const bool go_on = !round_over_;
    lock.unlock();
    room_.notify_all();

    for (const BatchJob::Delivery& delivery : deliveries) delivery();
    if (done) done.mapped().task.finish(done.mapped().failure);
    return go_on;
  }

  // The main loop of a runner.
  void take_tasks(Control& control, std::size_t memory) {
    std::optional<Universe> universe;
    Clock::duration work{};
    std::size_t tasks = 0;
    while (const std::optional<Entry> entry = take_task()) {
      const bool has_all_memory = (runners_.size() == 1 || unthreaded_) && !universe;
      const Clock::time_point start = Clock::now();
      std::unique_ptr<TaskSeries> series;
      std::optional<Error> failure = error_from([&] {
        if (!universe) universe.emplace(Settings{memory, threads_, &control});
        series = attempt(*universe, *entry, control);
      });
      work += Clock::now() - start;
      if (failure && failure->failure() != Failure::kFile &&
          failure->failure() != Failure::kNeverMet)
        universe.reset();
      end_attempt(*entry, std::move(series), std::move(failure), has_all_memory);
      if (unthreaded_) break;
      if (work > kWorkPerShrink || ++tasks == kTasksPerShrink) {
        if (universe && error_from([&] { universe->shrink(); })) universe.reset();
        work = {};
        tasks = 0;
      }
    }
  }

  // Nothing is started beyond a series that is still open, or its tasks might find the window full.
  [[nodiscard]] bool can_take_task() const {
    if (open_.empty()) return !alone_ && next_file_ < files_ && window_.size() < most_held_;
    const Place& first = *open_.begin();
    if (alone_) return first == *alone_;
    if (first.second != kRestOfSeries) return true;
    const Place& head = window_.begin()->first;
    return window_.at(first).stage == Stage::kWaiting &&
           (first == head || window_.size() < most_held_ * (first.first == head.first ? 2 : 1));
  }

  std::optional<Entry> take_task() {
    Lock lock(mutex_);
    for (;;) {
      wait_for_room(lock, [this] { return can_take_task(); });
      if (stopping_) return std::nullopt;
      if (open_.empty()) {
        const std::size_t file = next_file_++;
        return window_.try_emplace({file, 0}, Pending{task_of_(file, reading_)}).first;
      }
      const auto first = window_.find(*open_.begin());
      first->second.stage = Stage::kRunning;
      if (!first->second.series) {
        open_.erase(open_.begin());
        return first;
      }
      if (const auto entry = take_from_series(first, lock); entry || unthreaded_) return entry;
    }
  }

  std::optional<Entry> take_from_series(Entry rest, Lock& lock) {
    Pending& pending = rest->second;
    std::optional<Task> task;
    lock.unlock();
    std::optional<Error> failure = error_from([&] { task = pending.series->next(); });
    lock.lock();
    if (task) {
      pending.stage = Stage::kWaiting;
      room_.notify_one();
      return window_.try_emplace(rest, {rest->first.first, ++pending.taken},
                                 Pending{*std::move(task)});
    }
    open_.erase(rest->first);
    pending = {.task = {.finish =
                            [](const std::optional<Error>& error) {
                              if (error) throw Error(*error);
                            }},
               .stage = Stage::kDone,
               .failure = std::move(failure)};
    room_.notify_all();
    news_.notify_one();
    return std::nullopt;
  }

  std::unique_ptr<TaskSeries> attempt(const Universe& universe, Entry entry, Control& control) {
    Clock::time_point start = Clock::now();
    const auto set_deadline = [&] {
      if (timeout_) control.set_deadline(start + *timeout_);
    };
    set_deadline();
    std::size_t answers = 0;
    return entry->second.task.work(universe, [&](BatchJob::Delivery delivery) {
      // Waiting for other tasks, or for a slow reader, does not count against this one.
      const Clock::time_point before = Clock::now();
      hold(entry, answers++, std::move(delivery));
      start += Clock::now() - before;
      set_deadline();
    });
  }

  // Queues an answer for delivery, and waits if too many are queued. The head may always queue a
  // few, since the queue can drain only through it.
  void hold(Entry entry, std::size_t answer, BatchJob::Delivery delivery) {
    constexpr std::size_t kAlwaysForHead = 16;
    Lock lock(mutex_);
    Pending& pending = entry->second;
    if (answer < pending.posted) return;
    wait_for_room(lock, [&] {
      return held_ < most_held_ ||
             (entry == window_.begin() && pending.held.size() < kAlwaysForHead);
    });
    if (stopping_) throw Error(Failure::kCancelled, "interrupted");
    pending.held.push_back(std::move(delivery));
    ++pending.posted;
    ++held_;
    const bool is_head = entry == window_.begin();
    lock.unlock();
    if (is_head) news_.notify_one();
    if (unthreaded_) deliver();
  }

  void end_attempt(Entry entry, std::unique_ptr<TaskSeries> series, std::optional<Error> failure,
                   bool had_all_memory) {
    const Lock lock(mutex_);
    Pending& pending = entry->second;
    if (series) {
      const Place rest = {entry->first.first, kRestOfSeries};
      window_.erase(entry);
      entry = window_.try_emplace(rest, Pending{.series = std::move(series)}).first;
      reopen(entry);
      room_.notify_all();
      // The runners were counted for the files alone.
      round_over_ |= alone_ || runners_.size() < most_runners_;
    } else if (failure && failure->failure() == Failure::kCancelled && stopping_) {
      reopen(entry);
    } else if (failure && failure->failure() == Failure::kMemory && !had_all_memory) {
      pending.stage = Stage::kNeedsAllMemory;
    } else {
      pending.stage = Stage::kDone;
      pending.failure = std::move(failure);
    }
    if (entry == window_.begin() || round_over_) news_.notify_one();
  }

  void reopen(Entry entry) {
    entry->second.stage = Stage::kWaiting;
    open_.insert(entry->first);
  }

  // Blocks until has_room() or the end of the round. A waiting runner does not count as busy, so
  // the others may use its core.
  void wait_for_room(Lock& lock, absl::FunctionRef<bool()> has_room) {
    if (has_room()) return;
    set_busy_runners(busy_runners_ - 1);
    room_.wait(lock, [&] { return stopping_ || has_room(); });
    set_busy_runners(busy_runners_ + 1);
  }

  // Lets tasks step in parallel only while there are at least two threads for each busy runner.
  void set_busy_runners(std::size_t count) {
    busy_runners_ = count;
    for (Runner& runner : runners_) {
      runner.control.set_cores_busy(2 * count > static_cast<std::size_t>(threads_));
    }
  }

  TaskOf task_of_;
  std::size_t files_;
  const Control* control_;
  Control reading_;
  std::optional<std::chrono::microseconds> timeout_;
  int threads_;
  std::size_t memory_;
  // The most answers, and about the most tasks, that may wait to be delivered.
  std::size_t most_held_;
  std::size_t shared_memory_;
  std::size_t most_runners_;
  std::vector<Runner> runners_;
  std::optional<Place> alone_;  // The one task of this round, if it needs all the memory.

  std::mutex mutex_;  // Guards all below while runners run.
  // `news_` signals that the head has something to deliver, and `room_` that runners may go on.
  std::condition_variable news_;
  std::condition_variable room_;
  std::map<Place, Pending> window_;  // All that has been started, from the head on.
  std::set<Place> open_;             // Of those, the tasks that must run again, and the series.
  std::size_t next_file_;            // The first that has not been started.
  std::size_t held_ = 0;
  std::size_t busy_runners_ = 0;
  bool round_over_ = false;
  bool stopping_ = false;
  bool unthreaded_ = false;
};

}  // namespace

void run_tasks(std::size_t files, const BatchSettings& settings, TaskOf task_of) {
  Scheduler(files, settings, task_of).run();
}

}  // namespace hashlife
