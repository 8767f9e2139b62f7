#pragma once

#include <tbb/global_control.h>

#include <chrono>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>

#include "engine/api/universe.h"

namespace hashlife::cli {

// What the user allows the whole process.
struct Resources {
  int threads = 0;  // 0 if not given.
  std::optional<std::size_t> memory;
  std::optional<std::chrono::microseconds> timeout;
};

// Parses a size such as "512M", "1.5GiB" or "512mb", where every unit is a power of 1024. This and
// parse_seconds() throw Failure::kUsage.
std::size_t parse_size(const std::string& text);
std::chrono::microseconds parse_seconds(const std::string& option, const std::string& text);

std::size_t resident_bytes();

// The engine's settings. Its memory is the user's cap less what the rest of the process needs.
// Throws Failure::kMemory if that leaves nothing.
Settings engine_settings(const Resources& resources, const Control& control);

// While the result lives, oneTBB runs that many threads even on fewer cores.
std::unique_ptr<tbb::global_control> allow_threads(int threads);

}  // namespace hashlife::cli
