#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>

namespace hashlife {

// What this process really has: the machine's size, cut down by affinity, rlimits and containers.
std::size_t usable_memory();
int usable_cores();

// The tightest limits of this process's control groups (version 1 or 2) and of their parents.
struct ContainerLimits {
  std::optional<std::size_t> memory;
  std::optional<int> cores;
};
ContainerLimits container_limits(const std::filesystem::path& root = "/");

}  // namespace hashlife
