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
  // If the signal came just before a read that blocks, it did not interrupt that read. The alarm
  // will.
  alarm(1);
}

// The handler has nothing to do: the signal makes a blocked call fail, and its caller then checks
// the Control.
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
  // Passing the limit on file size is then an ordinary write error, and does not kill the process.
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
