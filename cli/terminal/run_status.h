#pragma once

#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "cli/terminal/status_line.h"
#include "engine/jobs/evaluate.h"

namespace hashlife::cli {

// Formats a number exactly if it has at most 15 digits, and otherwise as in 1.234e20.
std::string brief(const BigInt& number);

// A status line that shows how far a run has come.
class RunStatus {
 public:
  explicit RunStatus(bool wanted = true);

  // The callback by which the stepping thread updates the line. It is empty if no line is shown.
  [[nodiscard]] Progress progress();
  void write(Stream stream, const std::string& text) { line_.write(stream, text); }

 private:
  std::string describe(StatusLine::Seconds elapsed);

  std::mutex mutex_;
  std::optional<std::pair<BigInt, BigInt>> generations_;
  StatusLine line_;
};

}  // namespace hashlife::cli
