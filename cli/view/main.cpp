// The program that `hashlife view` executes in its own place, with the same arguments.
#include <variant>

#include "cli/commands/arguments.h"
#include "cli/terminal/exit_code.h"
#include "cli/view/viewer.h"

int main(int argc, char** argv) {
  namespace cli = hashlife::cli;
  return cli::exit_code_of([&] {
    const cli::Command command = cli::parse_arguments(argc, argv);
    const auto* view = std::get_if<cli::ViewCommand>(&command);
    if (view == nullptr)
      throw hashlife::Error(hashlife::Failure::kUsage, "start this program with `hashlife view`");
    const auto threads = cli::allow_threads(view->resources.threads);
    cli::Viewer(*view).run();
    return 0;
  });
}
