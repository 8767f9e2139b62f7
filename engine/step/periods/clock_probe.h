#pragma once

#include "engine/step/hashing/hashing.h"

namespace hashlife {

// What the busy places of a pattern repeat with.
struct ClockGuess {
  // The odd part of the commonest period, and the share of the windows that keep to it.
  int clock = 1;
  double share = 0;
  int windows = 0;
  double cost = 0;
};

// Takes small windows from the samples of the last jump, runs each alone, and sees when its leaves
// come back. A window's rim soon goes wrong, so this is only a guess. It goes on for as long as
// `go_on` is true of the guess so far.
ClockGuess guess_clock(Hashing& hashing, const Kernel& kernel,
                       absl::FunctionRef<bool(const ClockGuess&)> go_on);

}  // namespace hashlife
