#include "engine/jobs/batch.h"

#include <absl/cleanup/cleanup.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <new>
#include <thread>
#include <utility>
#include <vector>

#include "engine/core/machine.h"
#include "engine/core/try_thread.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace hashlife {
namespace {

// Runs the files in parallel, and delivers their answers in order.
//
// A runner is a thread with a universe of its own, which takes one file after another. A round is
// the lifetime of one set of runners, which share the memory equally. The head is the first file
// that is not yet delivered. If the head has run out of its share of the memory, the round ends
// early: the other files are cancelled, to be run again later, and the head gets a round to itself.
class Scheduler {
 public:
  Scheduler(const FileList& files, const BatchSettings& settings, BatchJob& job)
      : files_(&files),
        job_(&job),
        control_(settings.engine.control),
        timeout_(settings.timeout),
        threads_(settings.engine.threads > 0 ? settings.engine.threads : usable_cores()),
        jobs_(settings.jobs > 0 ? settings.jobs : threads_),
        memory_(settings.engine.memory > 0 ? settings.engine.memory : default_memory()),
        most_held_(std::clamp<std::size_t>(memory_ / 16 / kAnswerBytes, 16, 4096)),
        head_(settings.first_file) {}

  void run() {
    while (head_ < files_->size()) {
      const bool alone = !window_.empty() && window_.front().stage == Stage::kNeedsAllMemory;
      if (alone) window_.front().stage = Stage::kWaiting;
      run_round(alone ? head_ + 1 : files_->size());
    }
  }

 private:
  using Clock = Control::Clock;
  using Lock = std::unique_lock<std::mutex>;

  // Enough for a record whose numbers all have the most digits.
  static constexpr std::size_t kAnswerBytes = std::size_t{8} << 10;
  // File buffers and a stack, which lie outside a universe's budget.
  static constexpr std::size_t kRunnerBytes = std::size_t{2} << 20;
  static constexpr std::size_t kLeastShare = std::size_t{8} << 20;
  // A universe keeps unused squares until memory runs short, so a runner replaces its universe
  // after this much work or this many files. Tiny patterns run fastest in tables that fit the
  // processor's cache.
  static constexpr std::chrono::milliseconds kUniverseLife{100};
  static constexpr std::size_t kUniverseFiles = 128;
  static constexpr std::chrono::milliseconds kControlPoll{50};

  enum class Stage : std::uint8_t { kWaiting, kRunning, kNeedsAllMemory, kDone };

  // A file that has been started but not fully delivered. `held` has its answers that still wait.
  struct PendingFile {
    Stage stage = Stage::kWaiting;
    std::vector<BatchJob::Delivery> held;
    // How many answers it has posted over all attempts. A new attempt skips that many.
    std::size_t posted = 0;
    std::optional<Error> failure;
  };

  struct Runner {
    Control control;
    std::thread thread;
  };

  // Ends once the files before `end` are delivered, or the next of them needs to run alone.
  void run_round(std::size_t end) {
    const std::size_t shared = memory_ - std::min(most_held_ * kAnswerBytes, memory_ / 2);
    const std::size_t count = std::clamp<std::size_t>(
        shared / kLeastShare, 1, std::min(static_cast<std::size_t>(jobs_), end - head_));
    const std::size_t share = (shared - (count - 1) * kRunnerBytes) / count;
    next_ = head_;
    end_ = end;
    stopping_ = unthreaded_ = false;
    runners_ = std::vector<Runner>(count);
    set_busy_runners(count);
    const absl::Cleanup stop = [this] { stop_runners(); };
    std::size_t started = 0;
    for (Runner& runner : runners_) {
      runner.thread = try_thread([this, &runner, share] { take_files(runner.control, share); });
      started += runner.thread.joinable() ? 1 : 0;
    }
    // Where no thread can be started, this one runs a round of one file, and delivers each answer
    // at once.
    if (started == 0) {
      unthreaded_ = true;
      end = end_ = head_ + 1;
      Control own(control_);
      take_files(own, shared);
    }
    while (head_ < end && deliver()) {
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

  // Waits briefly for the head file, and delivers the answers that it has ready. Returns false if
  // that file needs to run alone.
  bool deliver() {
    Lock lock(mutex_);
    const bool ready = news_.wait_for(lock, kControlPoll, [this] {
      return !window_.empty() &&
             (!window_.front().held.empty() || window_.front().stage == Stage::kNeedsAllMemory ||
              window_.front().stage == Stage::kDone);
    });
    if (control_ != nullptr) control_->check();
    if (!ready) return true;

    const std::size_t file = head_;
    PendingFile& pending = window_.front();
    const Stage stage = pending.stage;
    const auto deliveries = std::exchange(pending.held, {});
    const std::optional<Error> failure = pending.failure;
    held_ -= deliveries.size();
    if (stage == Stage::kDone) {
      window_.pop_front();
      next_ = std::max(next_, ++head_);
    }
    lock.unlock();
    room_.notify_all();

    for (const BatchJob::Delivery& delivery : deliveries) delivery();
    if (stage == Stage::kDone) job_->finish(file, failure);
    return stage != Stage::kNeedsAllMemory;
  }

  // The main loop of a runner.
  void take_files(Control& control, std::size_t memory) {
    std::optional<Universe> universe;
    Clock::duration age{};
    std::size_t files_run = 0;
    while (const std::optional<std::size_t> file = take_file()) {
      const bool has_all_memory = (runners_.size() == 1 || unthreaded_) && !universe;
      const Clock::time_point start = Clock::now();
      std::optional<Error> failure = files_->problem(*file);
      if (!failure) {
        failure = error_from([&] {
          if (!universe) universe.emplace(Settings{memory, threads_, &control});
          attempt(*universe, *file, control);
        });
      }
      age += Clock::now() - start;
      const bool worn = age > kUniverseLife || ++files_run == kUniverseFiles;
      if (worn || (failure && failure->failure() != Failure::kFile)) {
        universe.reset();
        age = {};
        files_run = 0;
      }
      end_attempt(*file, std::move(failure), has_all_memory);
    }
  }

  std::optional<std::size_t> take_file() {
    Lock lock(mutex_);
    for (;;) {
      wait_for_room(lock, [this] { return next_ == end_ || next_ - head_ < most_held_; });
      if (stopping_ || next_ == end_) break;
      const std::size_t file = next_++;
      if (file - head_ == window_.size()) window_.emplace_back();
      Stage& stage = window_[file - head_].stage;
      if (stage != Stage::kWaiting) continue;
      stage = Stage::kRunning;
      return file;
    }
    set_busy_runners(busy_runners_ - 1);
    return std::nullopt;
  }

  void attempt(const Universe& universe, std::size_t file, Control& control) {
    Clock::time_point start = Clock::now();
    const auto set_deadline = [&] {
      if (timeout_) control.set_deadline(start + *timeout_);
    };
    set_deadline();
    std::size_t answers = 0;
    job_->work(universe, file, [&](BatchJob::Delivery delivery) {
      // Waiting for other files, or for a slow reader, does not count against this one.
      const Clock::time_point before = Clock::now();
      hold(file, answers++, std::move(delivery));
      start += Clock::now() - before;
      set_deadline();
    });
  }

  // Queues an answer for delivery, and waits if too many are queued. The head file may always queue
  // a few, since the queue can drain only through it.
  void hold(std::size_t file, std::size_t answer, BatchJob::Delivery delivery) {
    constexpr std::size_t kAlwaysForHead = 16;
    Lock lock(mutex_);
    PendingFile& pending = window_[file - head_];
    if (answer < pending.posted) return;
    wait_for_room(lock, [&] {
      return held_ < most_held_ || (file == head_ && pending.held.size() < kAlwaysForHead);
    });
    if (stopping_) throw Error(Failure::kCancelled, "interrupted");
    pending.held.push_back(std::move(delivery));
    ++pending.posted;
    ++held_;
    if (file == head_) news_.notify_one();
    lock.unlock();
    if (unthreaded_) deliver();
  }

  void end_attempt(std::size_t file, std::optional<Error> failure, bool had_all_memory) {
    const Lock lock(mutex_);
    PendingFile& pending = window_[file - head_];
    if (failure && failure->failure() == Failure::kCancelled && stopping_) {
      pending.stage = Stage::kWaiting;
    } else if (failure && failure->failure() == Failure::kMemory && !had_all_memory) {
      pending.stage = Stage::kNeedsAllMemory;
    } else {
      pending.stage = Stage::kDone;
      pending.failure = std::move(failure);
    }
    if (file == head_) news_.notify_one();
  }

  // Blocks until has_room() or the end of the round. A waiting runner does not count as busy, so
  // the others may use its core.
  void wait_for_room(Lock& lock, absl::FunctionRef<bool()> has_room) {
    if (has_room()) return;
    set_busy_runners(busy_runners_ - 1);
    room_.wait(lock, [&] { return stopping_ || has_room(); });
    set_busy_runners(busy_runners_ + 1);
  }

  // Lets files step in parallel only while there are at least two threads for each busy runner.
  void set_busy_runners(std::size_t count) {
    busy_runners_ = count;
    for (Runner& runner : runners_) {
      runner.control.set_cores_busy(2 * count > static_cast<std::size_t>(threads_));
    }
  }

  const FileList* files_;
  BatchJob* job_;
  const Control* control_;
  std::optional<std::chrono::microseconds> timeout_;
  int threads_;
  int jobs_;
  std::size_t memory_;
  // The most answers, and also the most files, that may wait to be delivered.
  std::size_t most_held_;
  std::vector<Runner> runners_;

  std::mutex mutex_;  // Guards all below while runners run.
  // `news_` signals that the head file has something to deliver, and `room_` that runners may go
  // on.
  std::condition_variable news_;
  std::condition_variable room_;
  std::size_t head_;                // The first file that is not yet delivered.
  std::deque<PendingFile> window_;  // The started files, from the head on.
  std::size_t next_ = 0;            // The first file that this round has not taken.
  std::size_t end_ = 0;
  std::size_t held_ = 0;
  std::size_t busy_runners_ = 0;
  bool stopping_ = false;
  bool unthreaded_ = false;
};

}  // namespace

void run_batch(const FileList& files, const BatchSettings& settings, BatchJob& job) {
  Scheduler(files, settings, job).run();
}

}  // namespace hashlife
