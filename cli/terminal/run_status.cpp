#include "cli/terminal/run_status.h"

#include <absl/strings/str_cat.h>

#include "cli/process/resources.h"

namespace hashlife::cli {

std::string brief(const BigInt& number) {
  constexpr std::size_t kMostDigits = 15;
  std::string digits = number.str();
  if (digits.size() <= kMostDigits) return digits;
  return absl::StrCat(digits.substr(0, 1), ".", digits.substr(1, 3), "e", digits.size() - 1);
}

RunStatus::RunStatus(bool wanted)
    : line_(wanted ? std::bind_front(&RunStatus::describe, this) : StatusLine::Describe()) {}

Progress RunStatus::progress() {
  if (!line_.active()) return {};
  return [this](const BigInt& reached, const BigInt& goal) {
    const std::scoped_lock lock(mutex_);
    generations_ = {reached, goal};
  };
}

std::string RunStatus::describe(StatusLine::Seconds elapsed) {
  const std::scoped_lock lock(mutex_);
  const std::string stage = generations_ ? "generation " + brief(generations_->first) + " of " +
                                               brief(generations_->second)
                                         : "loading";
  return absl::StrCat(stage, ", ", clock_text(elapsed), " elapsed, ", resident_bytes() >> 20,
                      "M in memory");
}

}  // namespace hashlife::cli
