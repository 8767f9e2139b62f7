#include "cli/terminal/status_counts.h"

#include <absl/strings/str_cat.h>

namespace hashlife::cli {

void StatusCounts::update(const Tally& done, std::int64_t left) {
  const std::scoped_lock lock(mutex_);
  done_ = done;
  left_ = left;
}

std::string StatusCounts::bar(StatusLine::Seconds elapsed) const {
  constexpr std::int64_t kWidth = 16;
  const std::scoped_lock lock(mutex_);
  const std::int64_t finished = done_.all();
  const std::int64_t failed = finished - done_.of(Status::kOk) - done_.of(Status::kNever);
  const std::int64_t filled = kWidth * finished / std::max<std::int64_t>(finished + left_, 1);
  std::string text = absl::StrCat("[", std::string(filled, '#'), std::string(kWidth - filled, '-'),
                                  "] ", finished, "/", finished + left_);
  if (failed > 0) absl::StrAppend(&text, ", ", failed, " failed");
  absl::StrAppend(&text, ", ", clock_text(elapsed), " elapsed");
  if (finished > earlier_)
    absl::StrAppend(&text, ", about ", clock_text(elapsed / (finished - earlier_) * left_),
                    " left");
  return text;
}

std::string StatusCounts::summary() const {
  const std::int64_t total = done_.all() + left_;
  std::string text = absl::StrCat(total, done_.beyond_files ? " pattern" : " file",
                                  total == 1 ? ": " : "s: ", done_.of(Status::kOk), " ok");
  for (const Status status : {Status::kError, Status::kTimeout, Status::kMemory, Status::kNever}) {
    if (done_.of(status) > 0) absl::StrAppend(&text, ", ", done_.of(status), " ", name_of(status));
  }
  if (left_ > 0) absl::StrAppend(&text, ", ", left_, " unfinished");
  if (earlier_ > 0) absl::StrAppend(&text, " (", earlier_, " from an earlier run)");
  return text;
}

}  // namespace hashlife::cli
