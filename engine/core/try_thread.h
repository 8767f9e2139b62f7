#pragma once

#include <system_error>
#include <thread>
#include <utility>

namespace hashlife {

// Starts a thread that does `work`. If the system allows no more threads, the result is not
// joinable and the work is not done.
template <typename Work>
std::thread try_thread(Work work) {
  try {
    return std::thread(std::move(work));
  } catch (const std::system_error&) {
    return {};
  }
}

}  // namespace hashlife
