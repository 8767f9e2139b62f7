#pragma once

#include <string>
#include <variant>
#include <vector>

#include "cli/commands/many_files.h"
#include "cli/commands/pictures.h"
#include "cli/commands/run.h"

namespace hashlife::cli {

// The answer to --help or --version.
struct ShowText {
  std::string text;
};

using Command =
    std::variant<ShowText, RunCommand, ManyFilesCommand, RenderCommand, PlotCommand, ViewCommand>;

// The options as --help gives them, for the man page and the completions.
struct Manual {
  struct Option {
    std::vector<std::string> names;  // Short ones first.
    std::string value;               // Empty for a flag.
    std::string choices;  // The allowed values, separated by spaces, or empty if any will do.
    std::string help;
  };
  struct Command {
    std::string name;
    std::string help;
    std::vector<Option> options;
  };

  std::string summary;
  std::vector<Command> commands;
  std::string reference;
};
Manual describe_options();

// Throws Failure::kUsage.
Command parse_arguments(int argc, const char* const* argv);

}  // namespace hashlife::cli
