#include "cli/terminal/status_counts.h"

#include <absl/strings/str_cat.h>

#include <numeric>

namespace hashlife::cli {

StatusCounts::StatusCounts(std::size_t total, const std::vector<Status>& earlier)
    : total_(total), earlier_(earlier.size()) {
  for (const Status status : earlier) count(status);
}

std::size_t StatusCounts::done() const {
  return std::accumulate(counts_.begin(), counts_.end(), std::size_t{0});
}

std::string StatusCounts::bar(StatusLine::Seconds elapsed) const {
  constexpr std::size_t kWidth = 16;
  const std::size_t failed = std::accumulate(counts_.begin() + 1, counts_.end(), std::size_t{0});
  const std::size_t finished = done();
  const std::size_t filled = kWidth * finished / total_;
  std::string text = absl::StrCat("[", std::string(filled, '#'), std::string(kWidth - filled, '-'),
                                  "] ", finished, "/", total_);
  if (failed > 0) absl::StrAppend(&text, ", ", failed, " failed");
  absl::StrAppend(&text, ", ", clock_text(elapsed), " elapsed");
  if (finished > earlier_) {
    const auto left = elapsed / (finished - earlier_) * (total_ - finished);
    absl::StrAppend(&text, ", about ", clock_text(left), " left");
  }
  return text;
}

std::string StatusCounts::summary() const {
  std::string text = absl::StrCat(total_, total_ == 1 ? " file: " : " files: ", ok(), " ok");
  for (const Status status : {Status::kError, Status::kTimeout, Status::kMemory}) {
    const std::size_t count = counts_[static_cast<std::size_t>(status)];
    if (count > 0) absl::StrAppend(&text, ", ", count, " ", name_of(status));
  }
  if (done() < total_) absl::StrAppend(&text, ", ", total_ - done(), " unfinished");
  if (earlier_ > 0) absl::StrAppend(&text, " (", earlier_, " from an earlier run)");
  return text;
}

}  // namespace hashlife::cli
