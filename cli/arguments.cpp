#include "cli/arguments.h"

#include <CLI/CLI.hpp>
#include <map>
#include <vector>

#include "engine/core/limits.h"

namespace hashlife::cli {
namespace {

constexpr const char* kExamples = R"(Examples:
  hashlife run gun.rle -g 1e9                       the population after a billion generations
  hashlife run gun.rle -g 0..1000:10 --format csv   a series, for a spreadsheet
  hashlife run gun.rle -g 2^100 -o later.mc         save the result
  hashlife run later.mc -g +256 --memory 512M       go on from it, within a memory cap
  hashlife run in.mc -o out.rle.gz                  convert a file)";

constexpr const char* kRunReference = R"(Generations:
  1000  1_000  1e9  2.5e9  10^100  2^64+5   that generation, exactly
  +256                                      256 after the generation stored in the file
  0,100,1e6                                 each of them, as when -g is repeated
  0..1000  0..1e6:1000                      a range with both ends, and its stride
  1..1e12:x10                               a geometric range

Exit codes:
  0 done, 1 a file could not be read or written, 2 usage, 3 time or memory ran out,
  130 interrupted, 143 terminated

)";

template <typename Handler>
CLI::Option* add_text_option(CLI::App& command, const std::string& names, const std::string& type,
                             const std::string& help, Handler handler) {
  return command.add_option_function<std::string>(names, handler, help)->type_name(type);
}

void add_format_option(CLI::App& command, Format& format) {
  const std::map<std::string, Format> formats = {
      {"table", Format::kTable}, {"csv", Format::kCsv}, {"json", Format::kJson}};
  add_text_option(command, "--format", "FORMAT", "table (the default), csv, or json lines",
                  [&format, formats](const std::string& name) { format = formats.at(name); })
      ->check(CLI::IsMember(formats).description(""));
}

// Those of every command that steps a pattern.
void add_stepping_options(CLI::App& command, std::optional<std::string>& rule,
                          Resources& resources) {
  add_text_option(command, "--rule", "RULE", "Replace the file's rule, as in B36/S23",
                  [&rule](const std::string& text) { rule = canonical_rule(text); });
  command.add_option("--threads", resources.threads, "Default: every core that may be used")
      ->type_name("N")
      ->check(CLI::Range(1, limits::kThreads).description(""));
  add_text_option(command, "--memory", "SIZE", "Cap the resident memory, as in 512M or 4G",
                  [&resources](const std::string& text) { resources.memory = parse_size(text); });
  add_text_option(
      command, "--timeout", "SECONDS", "Give up after this long",
      [&resources](const std::string& text) { resources.timeout = parse_seconds(text); });
}

void add_run_command(CLI::App& app, RunCommand& run) {
  CLI::App& command =
      *app.add_subcommand("run", "Report a pattern's population at each generation asked for");
  Request& request = run.request;
  command.add_option("PATTERN", request.path, "An RLE or macrocell file, or - for standard input")
      ->type_name("")
      ->required();
  command
      .add_option_function<std::vector<std::string>>(
          "-g,--generations",
          [&request](const std::vector<std::string>& lists) {
            request.generations = Generations(lists);
          },
          "Default: the pattern as loaded")
      ->type_name("LIST")
      ->allow_extra_args(false);
  add_text_option(command, "-o,--output", "FILE",
                  "Save the last generation: .rle or .mc, perhaps .gz; - prints RLE",
                  [&request](const std::string& path) { request.save_path = path; });
  add_format_option(command, run.format);
  add_stepping_options(command, request.rule, run.resources);
  command.footer(std::string(kRunReference) + kExamples);
}

}  // namespace

Command parse_arguments(int argc, const char* const* argv) {
  CLI::App app("Conway's Life and its relatives, exactly, at any generation.", "hashlife");
  app.set_version_flag("--version", "hashlife " HASHLIFE_VERSION);
  app.footer(kExamples);
  app.require_subcommand(0, 1);
  RunCommand run;
  add_run_command(app, run);
  try {
    app.parse(argc, argv);
    // Checked here, so that a misspelt command is reported by its name first.
    if (app.get_subcommands().empty()) throw CLI::RequiredError("A command, such as run,");
  } catch (const CLI::CallForHelp&) {
    return ShowText{app.help()};
  } catch (const CLI::CallForVersion&) {
    return ShowText{app.version() + "\n"};
  } catch (const CLI::ParseError& error) {
    throw Error(Failure::kUsage, std::string(error.what()) + " (see --help)");
  }
  return run;
}

}  // namespace hashlife::cli
