#pragma once

#include <unistd.h>

#include <cstdint>
#include <string_view>

#include "engine/api/universe.h"
#include "engine/core/printable.h"

namespace hashlife::cli {

enum class Stream : std::uint8_t { kOutput = STDOUT_FILENO, kError = STDERR_FILENO };

// Writes without buffering. Throws WriteError, or the error of process_control() if the process is
// stopped while the write is blocked.
void write_text(Stream stream, std::string_view text);

// Writes "hashlife: MESSAGE" to standard error, if that can be done.
void complain(std::string_view message);

// Sends the remarks of a universe there too.
inline Settings with_remarks(Settings settings) {
  settings.remark = complain;
  return settings;
}

}  // namespace hashlife::cli
