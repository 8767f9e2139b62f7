#include "cli/process/signals.h"

#include <sys/time.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

namespace hashlife::cli {
namespace {

constinit Control control;
constinit std::atomic<int> received = 0;

void cancel(int signal) {
  received = signal;
  control.cancel();
  // The signal may have come just before a read that blocks.
  alarm(1);
}

// Its arrival is all that matters: the blocked call fails, and the caller checks the Control.
void wake(int /*signal*/) {}

// std::signal() would set SA_RESTART, under which a blocked call stays blocked.
void on_signal(int signal, void (*handler)(int)) {
  struct sigaction action = {};
  action.sa_handler = handler;
  sigaction(signal, &action, nullptr);
}

}  // namespace

void handle_signals() {
  on_signal(SIGALRM, wake);
  on_signal(SIGINT, cancel);
  on_signal(SIGTERM, cancel);
  // A closed pipe ends the run quietly, even under a parent that ignores it.
  on_signal(SIGPIPE, SIG_DFL);
  // A limit on file size is then a failed write like any other, and is cleaned up.
  on_signal(SIGXFSZ, SIG_IGN);
}

const Control& process_control() { return control; }

void start_timeout(std::chrono::microseconds timeout) {
  constexpr int kMicrosecondsPerSecond = 1'000'000;
  control.set_deadline(Control::Clock::now() + timeout);
  const itimerval timer = {.it_interval = {.tv_sec = 0, .tv_usec = kMicrosecondsPerSecond / 10},
                           .it_value = {.tv_sec = timeout.count() / kMicrosecondsPerSecond,
                                        .tv_usec = timeout.count() % kMicrosecondsPerSecond}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

int received_signal() { return received; }

}  // namespace hashlife::cli
