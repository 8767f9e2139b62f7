#pragma once

#include <absl/functional/function_ref.h>

#include <algorithm>
#include <atomic>
#include <cstddef>

#include "engine/core/control.h"

namespace hashlife {

inline constexpr auto kRelaxed = std::memory_order_relaxed;

// Processes the items from `begin` up to, but not including, `end`.
using RangeTask = absl::FunctionRef<void(std::size_t begin, std::size_t end)>;

// Runs a task over `count` independent items, perhaps in pieces on several threads.
using ParallelFor = absl::FunctionRef<void(std::size_t count, RangeTask task)>;

// The ParallelFor that uses no other threads.
inline void on_this_thread(std::size_t count, RangeTask task) { task(0, count); }

// Runs a long task through `parallel_for` one slice at a time, and checks `control` between slices
// so that the task can be stopped.
inline void in_slices(const Control& control, ParallelFor parallel_for, std::size_t count,
                      RangeTask task) {
  constexpr std::size_t kSlice = std::size_t{1} << 20;
  for (std::size_t first = 0; first < count; first += kSlice) {
    if (first != 0) control.check();
    parallel_for(std::min(kSlice, count - first),
                 [&](std::size_t begin, std::size_t end) { task(first + begin, first + end); });
  }
}

}  // namespace hashlife
