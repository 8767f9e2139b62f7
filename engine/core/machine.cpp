#include "engine/core/machine.h"

#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <set>
#include <string>
#include <vector>

namespace hashlife {
namespace {

namespace fs = std::filesystem;

// The positive numbers at the start of a control group's file. Such a file says "max" or -1 when
// there is no limit, and then the result is empty.
std::vector<std::int64_t> numbers_in(const fs::path& path) {
  std::ifstream file(path);
  std::vector<std::int64_t> numbers;
  for (std::int64_t number = 0; file >> number && number > 0;) numbers.push_back(number);
  return numbers;
}

using Limit = std::optional<std::int64_t>;

Limit lower(Limit one, Limit other) {
  return one && other ? std::min(one, other) : (one ? one : other);
}

// The memory limit of one control group. memory.high counts as a limit too: a process that exceeds
// it is not killed, but is slowed to a crawl.
Limit memory_of(const fs::path& group, bool version_2) {
  const auto limit_in = [&](const char* name) {
    const auto bytes = numbers_in(group / name);
    return bytes.empty() ? Limit() : bytes.front();
  };
  return version_2 ? lower(limit_in("memory.max"), limit_in("memory.high"))
                   : limit_in("memory.limit_in_bytes");
}

// The CPU limit of one control group in cores: its quota of time over its period, rounded up.
Limit cores_of(const fs::path& group, bool version_2) {
  auto time = numbers_in(group / (version_2 ? "cpu.max" : "cpu.cfs_quota_us"));
  if (time.size() == 1) {
    for (const auto period : numbers_in(group / "cpu.cfs_period_us")) time.push_back(period);
  }
  return time.size() == 2 ? (time[0] + time[1] - 1) / time[1] : Limit();
}

// The lowest limit that `limit_of` finds in any of this process's groups for the controller, or in
// their ancestors.
Limit tightest(const fs::path& root, const std::string& controller,
               Limit (*limit_of)(const fs::path&, bool)) {
  Limit least;
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const std::vector<std::string> fields = absl::StrSplit(line, absl::MaxSplits(':', 2));
    if (fields.size() != 3) continue;
    std::vector<std::string> controllers = absl::StrSplit(fields[1], ',');
    const bool version_2 = fields[1].empty();
    if (!version_2 && std::ranges::count(controllers, controller) == 0) continue;
    // The folder of controllers that share a hierarchy may name them in a different order from this
    // line, so each likely name is tried.
    std::ranges::sort(controllers);
    for (const std::string& folder :
         std::set{fields[1], absl::StrJoin(controllers, ","), version_2 ? "" : controller}) {
      fs::path group = root / "sys/fs/cgroup" / folder;
      least = lower(least, limit_of(group, version_2));
      for (const fs::path& name : fs::path(fields[2]).relative_path()) {
        least = lower(least, limit_of(group /= name, version_2));
      }
    }
  }
  return least;
}

}  // namespace

Limit container_memory(const fs::path& root) { return tightest(root, "memory", memory_of); }

Limit container_cores(const fs::path& root) { return tightest(root, "cpu", cores_of); }

std::size_t usable_memory() {
  auto bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  // Each of several tables reserves enough address space to fill the whole budget, so the budget
  // can be only a fraction of a limit on address space.
  constexpr std::size_t kReservations = 16;
  rlimit limit{};
  if (getrlimit(RLIMIT_AS, &limit) == 0) bytes = std::min(bytes, limit.rlim_cur / kReservations);
  if (getrlimit(RLIMIT_DATA, &limit) == 0) bytes = std::min(bytes, limit.rlim_cur);
  return std::min<std::size_t>(bytes, container_memory().value_or(bytes));
}

int usable_cores() {
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                        ? CPU_COUNT(&allowed)
                        : static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
  return static_cast<int>(std::clamp<std::int64_t>(container_cores().value_or(cores), 1, cores));
}

}  // namespace hashlife
