#include "engine/python/host.h"

#include <absl/cleanup/cleanup.h>
#include <unistd.h>

#include <future>

#include "engine/core/try_thread.h"

namespace hashlife::python {
namespace {

using Clock = Control::Clock;

constexpr std::chrono::milliseconds kSignalPoll(20);
constexpr std::chrono::milliseconds kFirstTry(3);

}  // namespace

// Releases the interpreter lock for as long as this object lives.
class Host::Unlocked {
 public:
  explicit Unlocked(pybind11::handle poll) : poll_(poll) {}
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() { lock(); }

  void check_signals() {
    lock();
    const absl::Cleanup unlock = [this] { state_ = PyEval_SaveThread(); };
    if (PyErr_CheckSignals() != 0) throw pybind11::error_already_set();
    if (poll_) poll_();
  }

 private:
  void lock() {
    try {
      PyEval_RestoreThread(state_);
    } catch (...) {
      // An exiting interpreter ends a daemon thread by unwinding its stack, which would abort the
      // process inside a destructor. So the thread sleeps until the process ends.
      for (;;) pause();
    }
  }

  pybind11::handle poll_;
  PyThreadState* state_ = PyEval_SaveThread();
};

Host::Host(Settings settings) : universe_(hosted(std::move(settings))) {}

Settings Host::hosted(Settings settings) {
  settings.control = &control_;
  settings.remark = [this](const std::string& text) { remark_ = text; };
  return settings;
}

void Host::release(std::unique_ptr<Pattern> pattern) {
  const std::scoped_lock lock(released_mutex_);
  released_.push_back(std::move(pattern));
}

// Only the calling thread can check for signals, so long work runs on a second thread. Starting one
// takes longer than most calls do, so repeatable work is first tried here for a few milliseconds.
void Host::call(absl::FunctionRef<void()> work, const CallOptions& options) {
  Unlocked interpreter(options.poll);
  wait_for_turn(interpreter);
  const absl::Cleanup end_turn = [this] {
    busy_thread_ = std::thread::id();
    busy_process_ = 0;
    busy_.unlock();
  };
  {
    const std::scoped_lock lock(released_mutex_);
    released_.clear();
  }
  control_.resume();
  if (options.repeatable) {
    control_.set_deadline(
        Clock::now() + std::min<Clock::duration>(kFirstTry, options.timeout.value_or(kFirstTry)));
    try {
      return work();
    } catch (const Error& error) {
      if (error.failure() != Failure::kTimeout) throw;
    }
  }
  control_.set_deadline(options.timeout ? Clock::now() + *options.timeout
                                        : Clock::time_point::max());
  if (!options.blocking) return call_on_thread(work, interpreter);
  try {
    work();
  } catch (const Error&) {
    interpreter.check_signals();
    throw;
  }
}

void Host::wait_for_turn(Unlocked& interpreter) {
  while (!busy_.try_lock() && !busy_.try_lock_for(kSignalPoll)) {
    if (const pid_t process = busy_process_; process != 0 && process != getpid()) {
      throw std::runtime_error(
          "this process was forked while another thread was at work in the universe; start it with "
          "spawn, or make a new Universe");
    }
    if (busy_thread_ == std::this_thread::get_id()) {
      throw std::runtime_error(
          "a signal handler cannot use the universe that it interrupted; raise an exception there, "
          "and do the rest where that is caught");
    }
    interpreter.check_signals();
  }
  busy_thread_ = std::this_thread::get_id();
  busy_process_ = getpid();
}

void Host::call_on_thread(absl::FunctionRef<void()> work, Unlocked& interpreter) {
  std::packaged_task<void()> task(work);
  std::future<void> done = task.get_future();
  std::thread thread = try_thread(std::ref(task));
  if (!thread.joinable()) return work();
  const absl::Cleanup join = [&thread] { thread.join(); };
  try {
    while (done.wait_for(kSignalPoll) != std::future_status::ready) interpreter.check_signals();
  } catch (const pybind11::error_already_set&) {
    control_.cancel();
    throw;
  }
  done.get();
}

}  // namespace hashlife::python
