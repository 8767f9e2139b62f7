#include "cli/terminal/output.h"

#include <iostream>

#include "cli/process/signals.h"
#include "engine/core/files.h"

namespace hashlife::cli {

void write_text(Stream stream, std::string_view text) {
  naming_path_in_errors(stream == Stream::kOutput ? "standard output" : "standard error",
                        [&] { write_all(static_cast<int>(stream), text, process_control()); });
}

void complain(std::string_view message) { std::cerr << "hashlife: " + printable(message) + "\n"; }

}  // namespace hashlife::cli
