#pragma once

#include <system_error>
#include <thread>
#include <utility>

namespace hashlife {

// A thread that does `work`, or one that is not joinable if the system allows no more.
template <typename Work>
std::thread try_thread(Work work) {
  try {
    return std::thread(std::move(work));
  } catch (const std::system_error&) {
    return {};
  }
}

}  // namespace hashlife
