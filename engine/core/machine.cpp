#include "engine/core/machine.h"

#include <absl/strings/str_split.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>
#include <vector>

namespace hashlife {
namespace {

namespace fs = std::filesystem;

// The numbers at the start of a file. "No limit" is written "max" or -1, and gives none.
std::vector<std::int64_t> numbers_in(const fs::path& path) {
  std::ifstream file(path);
  std::vector<std::int64_t> numbers;
  for (std::int64_t number = 0; file >> number && number > 0;) numbers.push_back(number);
  return numbers;
}

template <typename T>
void tighten(std::optional<T>& limit, std::int64_t value) {
  limit = std::min(limit.value_or(static_cast<T>(value)), static_cast<T>(value));
}

void apply_group(const fs::path& group, bool version_2, ContainerLimits& limits) {
  for (const auto bytes :
       numbers_in(group / (version_2 ? "memory.max" : "memory.limit_in_bytes"))) {
    tighten(limits.memory, bytes);
  }
  auto cpu = numbers_in(group / (version_2 ? "cpu.max" : "cpu.cfs_quota_us"));
  if (cpu.size() == 1) {
    for (const auto period : numbers_in(group / "cpu.cfs_period_us")) cpu.push_back(period);
  }
  if (cpu.size() == 2) tighten(limits.cores, (cpu[0] + cpu[1] - 1) / cpu[1]);
}

}  // namespace

ContainerLimits container_limits(const fs::path& root) {
  ContainerLimits limits;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3) continue;
    const std::string& controllers = fields[1];
    const bool version_2 = controllers.empty();
    if (!version_2 && controllers != "memory" && !controllers.starts_with("cpu")) continue;
    fs::path group = root / "sys/fs/cgroup" / controllers;
    apply_group(group, version_2, limits);
    for (const fs::path& name : fs::path(fields[2]).relative_path()) {
      apply_group(group /= name, version_2, limits);
    }
  }
  return limits;
}

std::size_t usable_memory() {
  auto bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  // Each table reserves address space for all that it could grow to, though only one can.
  constexpr std::size_t kReservations = 12;
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) == 0) bytes = std::min(bytes, limit.rlim_cur / kReservations);
  if (getrlimit(RLIMIT_DATA, &limit) == 0) bytes = std::min(bytes, limit.rlim_cur);
  return std::min(bytes, container_limits().memory.value_or(bytes));
}

int usable_cores() {
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
  return std::max(1, std::min(cores, container_limits().cores.value_or(cores)));
}

}  // namespace hashlife
