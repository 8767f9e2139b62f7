#include "cli/terminal/status_line.h"

#include <absl/strings/str_cat.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <utility>

#include "engine/core/try_thread.h"

namespace hashlife::cli {
namespace {

bool can_redraw() {
  const char* terminal = std::getenv("TERM");
  return isatty(STDERR_FILENO) != 0 &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

bool in_background() {
  const pid_t foreground = tcgetpgrp(STDERR_FILENO);
  return foreground > 0 && foreground != getpgrp();
}

// One less than the terminal's width, since a line that wrapped could not be erased.
std::size_t usable_columns() {
  constexpr std::size_t kUsual = 80;
  winsize size{};
  ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
  return (size.ws_col > 0 ? size.ws_col : kUsual) - 1;
}

}  // namespace

StatusLine::StatusLine(Describe describe) : describe_(std::move(describe)) {
  if (describe_ && can_redraw()) ticker_ = try_thread([this] { tick(); });
}

StatusLine::~StatusLine() {
  if (!active()) return;
  {
    const std::scoped_lock lock(mutex_);
    ending_ = true;
  }
  ended_.notify_one();
  ticker_.join();
  show("");
}

void StatusLine::write(Stream stream, std::string_view text) {
  const int descriptor = static_cast<int>(stream);
  if (!active()) return write_text(stream, text);
  const bool to_terminal = isatty(descriptor) != 0;
  const bool to_file = !to_terminal && lseek(descriptor, 0, SEEK_CUR) >= 0;
  if (to_file) return write_text(stream, text);

  const std::scoped_lock lock(mutex_);
  const std::string line = shown_;
  show("");
  write_text(stream, text);
  if (to_terminal) {
    show(line);
  } else {
    // The pipe's reader may be about to print on the same terminal.
    pipe_was_written_ = true;
  }
}

void StatusLine::tick() {
  constexpr std::chrono::milliseconds kInterval{250};
  const auto start = std::chrono::steady_clock::now();
  std::unique_lock lock(mutex_);
  while (!ended_.wait_for(lock, kInterval, [this] { return ending_; })) {
    if (std::exchange(pipe_was_written_, false)) continue;
    if (in_background()) {
      shown_.clear();
    } else {
      show(describe_(std::chrono::steady_clock::now() - start).substr(0, usable_columns()));
    }
  }
}

// Progress is not worth failing for, so errors are ignored.
void StatusLine::show(std::string line) {
  if (line == shown_) return;
  std::fputs(("\r" + line + "\x1b[K").c_str(), stderr);
  shown_ = std::move(line);
}

std::string clock_text(StatusLine::Seconds time) {
  const auto seconds = static_cast<std::int64_t>(time.count());
  const std::string minutes =
      seconds < 3600
          ? absl::StrCat(seconds / 60)
          : absl::StrCat(seconds / 3600, ":", absl::Dec(seconds / 60 % 60, absl::kZeroPad2));
  return absl::StrCat(minutes, ":", absl::Dec(seconds % 60, absl::kZeroPad2));
}

}  // namespace hashlife::cli
