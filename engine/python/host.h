#pragma once

#include <absl/functional/function_ref.h>
#include <pybind11/pybind11.h>

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

#include "engine/api/universe.h"

namespace hashlife::python {

// Wraps a universe so that any Python thread may use it. Calls take turns, run without the
// interpreter lock, and can be stopped by Ctrl-C.
class Host {
 public:
  explicit Host(Settings settings);

  [[nodiscard]] const Universe& universe() const { return universe_; }
  [[nodiscard]] const Control& control() const { return control_; }

  // What the universe has remarked since this was last called. Use it only within a call.
  std::optional<std::string> take_remark() { return std::exchange(remark_, {}); }

  // Runs work() and returns its result. The work may be stopped and started again, so it must have
  // no side effects.
  template <typename Work>
  auto compute(Work work) {
    std::optional<decltype(work())> result;
    call([&] { result.emplace(work()); }, {.repeatable = true});
    return *std::move(result);
  }
  // How call() is to run a piece of work.
  struct CallOptions {
    bool repeatable = false;
    // The work may block in a system call, as on a pipe. It then runs on the calling thread, since
    // only a signal to that thread would wake it.
    bool blocking = false;
    std::optional<Control::Clock::duration> timeout;
    // A Python function that is called periodically, and can stop the work by raising an exception.
    pybind11::handle poll;
  };
  void call(absl::FunctionRef<void()> work, const CallOptions& options);

  // Python may drop a pattern while another thread is at work in its universe. So the pattern is
  // queued here, and destroyed at the start of the next call().
  void release(std::unique_ptr<Pattern> pattern);

 private:
  class Unlocked;
  void wait_for_turn(Unlocked& interpreter);
  void call_on_thread(absl::FunctionRef<void()> work, Unlocked& interpreter);

  Settings hosted(Settings settings);

  Control control_;
  std::optional<std::string> remark_;
  Universe universe_;
  std::timed_mutex busy_;
  std::atomic<std::thread::id> busy_thread_;
  std::atomic<pid_t> busy_process_ = 0;
  std::mutex released_mutex_;
  std::vector<std::unique_ptr<Pattern>> released_;
};

// What Python knows as a Pattern.
class HostedPattern {
 public:
  HostedPattern(std::shared_ptr<Host> host, Pattern pattern)
      : host_(std::move(host)), pattern_(std::make_unique<Pattern>(std::move(pattern))) {}
  HostedPattern(HostedPattern&&) = default;
  ~HostedPattern() {
    if (pattern_) host_->release(std::move(pattern_));
  }

  [[nodiscard]] const std::shared_ptr<Host>& host() const { return host_; }
  // Only its rule and generation may be read outside a call of the host.
  [[nodiscard]] const Pattern& pattern() const { return *pattern_; }

  template <typename Work>
  auto compute(Work work) const {
    return host_->compute([&] { return work(*pattern_); });
  }
  template <typename Work>
  HostedPattern derive(Work work) const {
    return host_->compute([&] { return HostedPattern(host_, work(*pattern_)); });
  }

 private:
  std::shared_ptr<Host> host_;
  std::unique_ptr<Pattern> pattern_;
};

}  // namespace hashlife::python
