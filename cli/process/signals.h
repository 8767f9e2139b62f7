#pragma once

#include <chrono>

#include "engine/core/control.h"

namespace hashlife::cli {

// From here on, SIGINT and SIGTERM cancel process_control() and wake a blocked read or write.
void handle_signals();

const Control& process_control();

// Ends the work of the whole process after that long, even if it is blocked.
void start_timeout(std::chrono::microseconds timeout);

// The signal that cancelled the work, or 0.
int received_signal();

}  // namespace hashlife::cli
