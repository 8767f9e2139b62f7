#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>

namespace hashlife {

// The bytes of memory and the cores that this process may use: those of the machine, reduced by CPU
// affinity, rlimits and container limits.
std::size_t usable_memory();
int usable_cores();

// The tightest limits of this process's control groups (version 1 or 2) and of their parents.
std::optional<std::int64_t> container_memory(const std::filesystem::path& root = "/");
std::optional<std::int64_t> container_cores(const std::filesystem::path& root = "/");

}  // namespace hashlife
