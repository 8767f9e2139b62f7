#include "cli/process/resources.h"

#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "engine/core/machine.h"

namespace hashlife::cli {
namespace {

constexpr std::size_t kKilobyte = 1024;
constexpr std::size_t kMegabyte = 1024 * kKilobyte;

// Estimates of the memory that the process takes after start-up, outside the engine's budget.
constexpr std::size_t kCodePages = 2560 * kKilobyte;
constexpr std::size_t kFileBuffers = 1536 * kKilobyte;
constexpr std::size_t kEachThread = 256 * kKilobyte;

// The memory to set aside for threads. Under a small cap the engine runs fewer threads than were
// asked for, so that their stacks fit in a sixteenth of it.
std::size_t thread_bytes(int threads, std::size_t cap) {
  const std::size_t asked = threads > 0 ? threads : usable_cores();
  return std::min(asked * kEachThread, cap / 16);
}

std::optional<double> positive_number(absl::string_view text) {
  double number = 0;
  if (!absl::SimpleAtod(text, &number) || !std::isfinite(number) || number <= 0) return {};
  return number;
}

}  // namespace

std::size_t parse_size(const std::string& text) {
  constexpr double kBeyondAnyMachine = 0x1p60;
  const std::string lower_case = absl::AsciiStrToLower(text);
  absl::string_view rest = absl::StripSuffix(lower_case, "b");
  int shift = 0;
  int unit_shift = 0;
  for (const std::string unit : {"k", "m", "g", "t"}) {
    unit_shift += 10;
    if (absl::ConsumeSuffix(&rest, unit + "i") || absl::ConsumeSuffix(&rest, unit)) {
      shift = unit_shift;
      break;
    }
  }
  const std::optional<double> number = positive_number(rest);
  if (!number) {
    throw Error(Failure::kUsage, "--memory takes a size such as 512M or 4G, not '" + text + "'");
  }
  return static_cast<std::size_t>(std::min(std::ldexp(*number, shift), kBeyondAnyMachine));
}

std::chrono::microseconds parse_seconds(const std::string& option, const std::string& text) {
  // Keeps the deadline within the clock's range.
  constexpr double kThirtyYears = 1e9;
  const std::optional<double> seconds = positive_number(text);
  if (!seconds) {
    throw Error(Failure::kUsage, option + " takes seconds above 0, not '" + text + "'");
  }
  return std::chrono::ceil<std::chrono::microseconds>(
      std::chrono::duration<double>(std::min(*seconds, kThirtyYears)));
}

// This avoids getrusage(), whose peak figure includes that of the parent process.
std::size_t resident_bytes() {
  std::size_t mapped_pages = 0;
  std::size_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages;
  return resident_pages * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

Settings engine_settings(const Resources& resources, const Control& control) {
  Settings settings = {.threads = resources.threads, .control = &control};
  if (!resources.memory) return settings;

  const std::size_t usable = usable_memory();
  const std::size_t cap = *resources.memory > usable ? usable / 10 * 9 : *resources.memory;
  const std::size_t own_needs =
      resident_bytes() + kCodePages + kFileBuffers + thread_bytes(resources.threads, cap);
  if (cap <= own_needs) {
    throw Error(Failure::kMemory, absl::StrCat("out of memory: the program itself needs about ",
                                               own_needs / kMegabyte + 1, "M; raise --memory"));
  }
  settings.memory = cap - own_needs;
  return settings;
}

std::unique_ptr<tbb::global_control> allow_threads(int threads) {
  // Set the limit only when needed: doing so starts oneTBB's scheduler, which a small job never
  // uses.
  if (threads <= 1 || threads <= usable_cores()) return nullptr;
  return std::make_unique<tbb::global_control>(tbb::global_control::max_allowed_parallelism,
                                               threads);
}

}  // namespace hashlife::cli
