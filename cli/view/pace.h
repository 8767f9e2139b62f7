#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <string>

#include "cli/terminal/run_status.h"

namespace hashlife::cli {

// How fast a pattern plays. The slow settings are 1 to 60 generations a second. Each setting above
// those doubles the generations in a frame.
class Pace {
 public:
  void faster() { notch_ = std::min(notch_ + 1, kLastNotch); }
  void slower() { notch_ = std::max(notch_ - 1, 0); }
  // While doubling is on, each step is about as long as all the earlier ones together.
  void toggle_doubling() { doubling_ = !doubling_; }

  [[nodiscard]] BigInt step_after(const BigInt& played) const {
    return doubling_ ? BigInt::power_of_two(std::max(played.bit_width() - 1, 0))
                     : BigInt::power_of_two(step_log2());
  }
  [[nodiscard]] std::chrono::microseconds interval() const {
    constexpr int kDoublingRate = 4;
    return std::chrono::microseconds(1'000'000 / (doubling_ ? kDoublingRate : rate()));
  }

  [[nodiscard]] std::string str() const {
    if (doubling_) return "doubling";
    return step_log2() == 0 ? std::to_string(rate()) + "/s" : brief(step_after(0)) + "/frame";
  }

 private:
  static constexpr std::array kRates = {1, 2, 5, 10, 30, 60};
  static constexpr int kFullRate = kRates.size() - 1;
  static constexpr int kLastNotch = kFullRate + 128;

  [[nodiscard]] int rate() const { return kRates[std::min(notch_, kFullRate)]; }
  [[nodiscard]] int step_log2() const { return std::max(notch_ - kFullRate, 0); }

  int notch_ = kFullRate - 1;
  bool doubling_ = false;
};

}  // namespace hashlife::cli
