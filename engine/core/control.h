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
  // It also stops whenever `outer` does, if that is not null.
  constexpr explicit Control(const Control* outer) : outer_(outer) {}

  // Safe in a signal handler and from any thread.
  void cancel() { cancelled_.store(true, std::memory_order_relaxed); }

  // Lets work start again after that.
  void resume() { cancelled_.store(false, std::memory_order_relaxed); }

  // While other work fills the cores, threads would only add their cost. Safe from any thread.
  void set_cores_busy(bool busy) { cores_busy_.store(busy, std::memory_order_relaxed); }
  [[nodiscard]] bool cores_busy() const { return cores_busy_.load(std::memory_order_relaxed); }

  // Set it while the engine is not at work.
  void set_deadline(Clock::time_point deadline) { deadline_ = deadline; }

  [[nodiscard]] bool stopped() const {
    return cancelled_ || (deadline_ && Clock::now() >= *deadline_) ||
           (outer_ != nullptr && outer_->stopped());
  }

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

// Checks a Control once in many calls, for loops whose steps cost less than reading the clock.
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
