#pragma once

#include <absl/functional/function_ref.h>

#include <atomic>
#include <cstddef>

namespace hashlife {

inline constexpr auto kRelaxed = std::memory_order_relaxed;

// Does the items from `begin` up to `end`.
using RangeTask = absl::FunctionRef<void(std::size_t begin, std::size_t end)>;

// Runs a task over `count` independent items, perhaps in pieces on several threads.
using Spread = absl::FunctionRef<void(std::size_t count, RangeTask task)>;

inline void on_this_thread(std::size_t count, RangeTask task) { task(0, count); }

}  // namespace hashlife
