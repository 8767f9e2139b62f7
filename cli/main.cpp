#include <variant>

#include "cli/commands/arguments.h"
#include "cli/process/signals.h"
#include "cli/terminal/exit_code.h"
#include "cli/terminal/output.h"

namespace hashlife::cli {

static int execute(const ShowText& command) {
  write_text(Stream::kOutput, command.text);
  return 0;
}

}  // namespace hashlife::cli

int main(int argc, char** argv) {
  namespace cli = hashlife::cli;
  cli::handle_signals();
  return cli::exit_code_of([&] {
    return std::visit([](const auto& command) { return cli::execute(command); },
                      cli::parse_arguments(argc, argv));
  });
}
