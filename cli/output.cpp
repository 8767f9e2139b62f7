#include "cli/output.h"

#include <cerrno>
#include <iostream>
#include <system_error>

#include "cli/signals.h"

namespace hashlife::cli {

void write_text(Stream stream, std::string_view text) {
  write_text(static_cast<int>(stream),
             stream == Stream::kOutput ? "standard output" : "standard error", text);
}

void write_text(int descriptor, std::string_view name, std::string_view text) {
  while (!text.empty()) {
    const ssize_t written = write(descriptor, text.data(), text.size());
    if (written < 0 && errno != EINTR) {
      const int code = errno;
      throw WriteError(std::string(name), std::generic_category().message(code), code);
    }
    if (written > 0) text.remove_prefix(written);
    if (!text.empty()) process_control().check();
  }
}

void complain(std::string_view message) { std::cerr << "hashlife: " + printable(message) + "\n"; }

}  // namespace hashlife::cli
