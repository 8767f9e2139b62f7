#pragma once

#include <atomic>
#include <chrono>
#include <optional>

#include "engine/core/error.h"

namespace hashlife {

// Lets a caller end work early. The engine calls check() every few milliseconds, in every phase.
class Control {
 public:
  using Clock = std::chrono::steady_clock;

  Control() = default;
  // Makes a control that also stops whenever `outer` does. `outer` may be null.
  constexpr explicit Control(const Control* outer) : outer_(outer) {}

  // Safe in a signal handler and from any thread.
  void cancel() { cancelled_.store(true, std::memory_order_relaxed); }

  // Undoes cancel(), so that work can start again.
  void resume() { cancelled_.store(false, std::memory_order_relaxed); }

  // Tells the engine that other work occupies the cores, so that more threads would only add
  // overhead. Safe from any thread.
  void set_cores_busy(bool busy) { cores_busy_.store(busy, std::memory_order_relaxed); }
  [[nodiscard]] bool cores_busy() const { return cores_busy_.load(std::memory_order_relaxed); }

  // Not thread-safe: call it only while the engine is not at work.
  void set_deadline(Clock::time_point deadline) { deadline_ = deadline; }

  [[nodiscard]] bool stopped() const {
    return cancelled_ || (deadline_ && Clock::now() >= *deadline_) ||
           (outer_ != nullptr && outer_->stopped());
  }

  // Throws Failure::kCancelled or Failure::kTimeout if the work should stop.
  void check() const {
    if (!stopped()) return;
    if (outer_ != nullptr) outer_->check();
    throw cancelled_ ? Error(Failure::kCancelled, "interrupted")
                     : Error(Failure::kTimeout, "out of time");
  }

 private:
  const Control* outer_ = nullptr;
  std::atomic<bool> cancelled_ = false;
  std::atomic<bool> cores_busy_ = false;
  std::optional<Clock::time_point> deadline_;
};

// Checks a Control on only one poll in many, for loops whose steps cost less than reading the
// clock.
class StopCheck {
 public:
  explicit StopCheck(const Control& control) : control_(&control) {}

  void poll() {
    if (++polls_ % kPollsPerCheck == 0) control_->check();
  }

 private:
  static constexpr unsigned kPollsPerCheck = 256;

  const Control* control_;
  unsigned polls_ = 0;
};

}  // namespace hashlife
