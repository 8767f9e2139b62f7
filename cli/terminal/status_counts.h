#pragma once

#include <cstdint>
#include <mutex>
#include <string>

#include "cli/terminal/status_line.h"
#include "engine/jobs/row.h"

namespace hashlife::cli {

// How far a batch has come. Another thread may read it meanwhile.
class StatusCounts {
 public:
  // `earlier` is what an earlier run finished.
  StatusCounts(const Tally& earlier, std::int64_t left)
      : earlier_(earlier.all()), done_(earlier), left_(left) {}

  void update(const Tally& done, std::int64_t left);

  // These two are for the thread that updates.
  [[nodiscard]] const Tally& done() const { return done_; }
  // "120 files: 118 ok, 1 error, 1 timeout"
  [[nodiscard]] std::string summary() const;
  // "[#####---------------] 30/120, 2 failed, 0:10 elapsed, about 0:30 left"
  [[nodiscard]] std::string bar(StatusLine::Seconds elapsed) const;

 private:
  std::int64_t earlier_;
  mutable std::mutex mutex_;
  Tally done_;
  std::int64_t left_;
};

}  // namespace hashlife::cli
