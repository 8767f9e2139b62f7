#pragma once

#include <chrono>
#include <condition_variable>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

#include "cli/terminal/output.h"

namespace hashlife::cli {

// A line on standard error that is redrawn as time passes, and leaves no trace. Off a terminal it
// does nothing, and it shows only once a job has taken a while.
class StatusLine {
 public:
  using Seconds = std::chrono::duration<double>;
  // Returns the text of the line, in ASCII so that it can be cut to width. Called on another
  // thread.
  using Describe = std::function<std::string(Seconds elapsed)>;

  // With an empty `describe` it never shows.
  explicit StatusLine(Describe describe);
  ~StatusLine();

  [[nodiscard]] bool active() const { return ticker_.joinable(); }

  // As write_text(), but keeps the line out of the text's way.
  void write(Stream stream, std::string_view text);

 private:
  void tick();
  void show(std::string line);

  Describe describe_;
  std::mutex mutex_;
  std::condition_variable ended_;
  bool ending_ = false;
  bool pipe_was_written_ = false;
  std::string shown_;
  std::thread ticker_;
};

// "0:07", or "12:34:56".
std::string clock_text(StatusLine::Seconds time);

}  // namespace hashlife::cli
