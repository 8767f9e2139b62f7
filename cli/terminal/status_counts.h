#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <string>
#include <vector>

#include "cli/terminal/status_line.h"
#include "engine/jobs/row.h"

namespace hashlife::cli {

// Counts the files of a batch by status. Another thread may read it meanwhile.
class StatusCounts {
 public:
  // `earlier` has the statuses of the files that an earlier run finished.
  StatusCounts(std::size_t total, const std::vector<Status>& earlier);

  void count(Status status) { ++counts_[static_cast<std::size_t>(status)]; }

  [[nodiscard]] bool all_ok() const { return ok() == total_; }
  // "[#####---------------] 30/120, 2 failed, 0:10 elapsed, about 0:30 left"
  [[nodiscard]] std::string bar(StatusLine::Seconds elapsed) const;
  // "120 files: 118 ok, 1 error, 1 timeout"
  [[nodiscard]] std::string summary() const;

 private:
  [[nodiscard]] std::size_t ok() const { return counts_[static_cast<std::size_t>(Status::kOk)]; }
  [[nodiscard]] std::size_t done() const;

  std::size_t total_;
  std::size_t earlier_;
  std::array<std::atomic<std::size_t>, kStatusCount> counts_{};
};

}  // namespace hashlife::cli
