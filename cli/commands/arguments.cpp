#include "cli/commands/arguments.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_split.h>
#include <CLI/CLI.hpp>

#include <map>
#include <numeric>

#include "engine/core/limits.h"

namespace hashlife::cli {
namespace {

constexpr const char* kExamples = R"(Examples:
  hashlife run gun.rle -g 1e9                       the population after a billion generations
  hashlife run gun.rle -g 0..1000:10 --format csv   a series, for a spreadsheet
  hashlife run gun.rle -g 2^100 -o later.mc         save the result
  hashlife run later.mc -g +256 --memory 512M       go on from it, within a memory cap
  hashlife run in.mc -o out.rle.gz                  convert a file
  hashlife batch patterns -g +4096 --results r.csv  a whole folder; goes on after a kill
  hashlife analyze acorn.rle                        what it is: period, speed, settling, census
  hashlife analyze --soups k --count 1e5 --totals   one census of many soups
  hashlife render gun.rle -g 0..29 -o gun.gif       an animation; without -o, in the terminal
  hashlife plot acorn.rle -g 0..6000 -o acorn.svg   population against generation
  hashlife view gun.rle                             watch and edit it in a window)";

constexpr const char* kReference = R"(Generations:
  1000  1_000  1e9  2.5e9  10^100  2^64+5   that generation, exactly
  2^20-1  30*1000                           the same, with arithmetic
  +256                                      256 after the generation stored in the file
  0,100,1e6                                 each of them, as when -g is repeated
  0..1000  0..1e6:1000                      a range with both ends, and its stride
  1..1e12:x10  1..1e6:x1.1                  a geometric range

Exit codes:
  0 done, 1 a file could not be read or written (of many: any was not ok), 2 usage,
  3 time or memory ran out, 4 --until never held, 130 interrupted, 143 terminated

)";

// Accepts only the given words. They are also the validator's name, where described() finds them.
CLI::Validator one_of(const std::string& choices) {
  const std::vector<std::string> words = absl::StrSplit(choices, ' ');
  return CLI::IsMember(words).description("").name(choices);
}

template <typename Handler>
CLI::Option* add_text_option(CLI::App& command, const std::string& names, const std::string& type,
                             const std::string& help, Handler handler) {
  return command.add_option_function<std::string>(names, handler, help)->type_name(type);
}

CLI::Option* add_path_option(CLI::App& command, const std::string& names, const std::string& type,
                             const std::string& help, std::optional<std::string>& path) {
  return add_text_option(command, names, type, help,
                         [&path](const std::string& text) { path = text; })
      ->check([](const std::string& text) { return text.empty() ? "the name is empty" : ""; });
}

template <typename Handler>
CLI::Option* add_generations_option(CLI::App& command, Handler handler) {
  return command
      .add_option_function<std::vector<std::string>>(
          "-g,--generations", handler, "The generations wanted. Default: the pattern as loaded")
      ->type_name("LIST")
      ->allow_extra_args(false);
}

template <typename Choice>
void add_format_option(CLI::App& command, Choice& format) {
  const std::map<std::string, Format> formats = {
      {"table", Format::kTable}, {"csv", Format::kCsv}, {"json", Format::kJson}};
  add_text_option(command, "--format", "FORMAT", "table (the default), csv, or json lines",
                  [&format, formats](const std::string& name) { format = formats.at(name); })
      ->check(one_of("table csv json"));
}

// Adds the options that every command which steps a pattern has.
void add_stepping_options(CLI::App& command, RuleOptions& rules, Resources& resources) {
  add_text_option(command, "--rule", "RULE", "Replace the file's rule, as in B36/S23:T100,100",
                  [&rules](const std::string& text) { rules.rule = text; });
  command
      .add_option_function<std::vector<std::string>>(
          "--rules",
          [&rules](const auto& folders) { rules.folders.assign(folders.begin(), folders.end()); },
          "Look for .rule files here too")
      ->type_name("DIR")
      ->allow_extra_args(false)
      ->check([](const std::string& path) {
        return absl::EndsWithIgnoreCase(path, ".zip") ? CLI::ExistingPath(path)
                                                      : CLI::ExistingDirectory(path);
      });
  command
      .add_option("--threads", resources.threads,
                  "Threads to work on. Default: every core that may be used")
      ->type_name("N")
      ->check(CLI::Range(1, limits::kThreads).description(""));
  add_text_option(command, "--memory", "SIZE", "Cap the resident memory, as in 512M or 4G",
                  [&resources](const std::string& text) { resources.memory = parse_size(text); });
  add_text_option(command, "--timeout", "SECONDS", "Give up after this long",
                  [&resources](const std::string& text) {
                    resources.timeout = parse_seconds("--timeout", text);
                  });
}

void add_query_options(CLI::App& command, Selection& selection, std::optional<Condition>& until) {
  add_text_option(command, "--region", "X,Y,W,H",
                  "Count and save only these cells; the whole pattern still runs",
                  [&selection](const std::string& text) { selection.region = parse_region(text); });
  command.add_flag("--live", selection.live,
                   "Leave out History's trails and Generations' dying cells");
  add_text_option(command, "--until", "CONDITION",
                  "Stop at the first generation with 'population>N', <N or =N",
                  [&until](const std::string& text) { until = Condition::parse(text); });
}

CLI::Option* add_parsed_generations(CLI::App& command, Generations& generations) {
  return add_generations_option(command, [&generations](const std::vector<std::string>& lists) {
    generations = Generations(lists);
  });
}

template <typename Path>
CLI::Option* add_pattern_argument(CLI::App& command, Path& path) {
  return command
      .add_option("PATTERN", path,
                  "A file, FILE#2 of many, an apgcode, soup:NAME, or - for standard input")
      ->type_name("");
}

void add_run_command(CLI::App& app, RunCommand& run) {
  CLI::App& command =
      *app.add_subcommand("run", "Report a pattern's population at each generation asked for");
  Request& request = run.request;
  add_pattern_argument(command, request.path)->required();
  add_parsed_generations(command, request.generations);
  add_path_option(command, "-o,--output", "FILE",
                  "Save the last generation: .rle, .mc, .cells or .lif, perhaps .gz; - prints RLE",
                  request.save_path);
  add_query_options(command, request.selection, request.until);
  add_format_option(command, run.format);
  add_stepping_options(command, request.rules, run.resources);
  CLI::Option* checkpoint = add_path_option(
      command, "--checkpoint", "FILE",
      "Keep the progress in this macrocell file, and go on from it", request.checkpoint_path);
  add_text_option(command, "--checkpoint-every", "SECONDS",
                  "Time between checkpoints. Default: about a minute",
                  [&request](const std::string& text) {
                    request.checkpoint_every = parse_seconds("--checkpoint-every", text);
                  })
      ->needs(checkpoint);
}

std::int64_t parse_count(const std::string& text) {
  constexpr std::int64_t kMost = std::int64_t{1} << 50;
  const std::optional<BigInt> count = parse_number(text);
  if (!count || *count < 1 || *count > kMost)
    throw Error(Failure::kUsage, "--count takes a number from 1 to 2^50, as in 20000 or 1e6");
  return *count->to_int64();
}

// Adds the options that `batch` and `analyze` share.
void add_many_files_options(CLI::App& command, ManyFilesCommand& many) {
  command
      .add_option("PATH", many.request.paths,
                  "Files of one pattern or many, folders, zip archives, or - for standard input")
      ->type_name("");
  add_path_option(command, "--files-from", "FILE", "More paths, one a line; - for standard input",
                  many.request.files_from);
  std::optional<Soups>& soups = many.request.soups;
  const auto chosen = [&soups]() -> Soups& { return soups ? *soups : soups.emplace(); };
  CLI::Option* seed =
      add_text_option(command, "--soups", "SEED", "Take apgsearch's soups SEED0, SEED1 and so on",
                      [chosen](const std::string& text) { chosen().seed = text; });
  seed->needs(
      add_text_option(command, "--count", "N", "How many soups, as in 1e6",
                      [chosen](const std::string& text) { chosen().count = parse_count(text); })
          ->needs(seed));
  add_text_option(command, "--symmetry", "NAME", "Of the soups, as in D2_+1. Default: C1",
                  [chosen](const std::string& text) { chosen().symmetry = text; })
      ->needs(seed);
  add_format_option(command, many.format);
  add_path_option(command, "--results", "FILE",
                  "Write the records here, as CSV or JSON, and go on from them",
                  many.request.results_path);
  command.add_option("-j,--jobs", many.jobs, "Files at once. Default: one for each thread")
      ->type_name("N")
      ->check(CLI::Range(1, limits::kThreads).description(""));
  add_stepping_options(command, many.request.rules, many.resources);
  command.get_option("--timeout")->description("Give up on a file after this long");
}

void add_batch_command(CLI::App& app, ManyFilesCommand& many) {
  auto& batch = many.request.query.emplace<PopulationQuery>();
  CLI::App& command = *app.add_subcommand("batch", "Report populations for many files and folders");
  add_generations_option(
      command, [&batch](const std::vector<std::string>& lists) { batch.generations = lists; });
  add_query_options(command, batch.selection, batch.until);
  add_many_files_options(command, many);
  CLI::Option* folder =
      add_path_option(command, "--output-dir", "DIR",
                      "Save each file's last generation in this folder", batch.output_folder);
  add_text_option(command, "--output-format", "FORMAT",
                  "rle, mc, cells or lif, perhaps .gz. Default: mc for mc, or else rle",
                  [&batch](const std::string& name) { batch.output_extension = "." + name; })
      ->check(one_of("rle mc cells lif rle.gz mc.gz cells.gz lif.gz"))
      ->needs(folder);
}

void add_analyze_command(CLI::App& app, ManyFilesCommand& many) {
  auto& analyze = many.request.query.emplace<AnalysisQuery>();
  CLI::App& command =
      *app.add_subcommand("analyze", "Tell what each pattern is: period, speed, settling, census");
  add_text_option(command, "-g,--generations", "N",
                  "Look on to this generation. Default: for some seconds",
                  [&analyze](const std::string& text) { analyze.until = text; });
  command.add_flag("--totals", many.request.totals,
                   "One census for them all, in place of the records");
  add_many_files_options(command, many);
}

void add_render_command(CLI::App& app, RenderCommand& render) {
  CLI::App& command = *app.add_subcommand(
      "render", "Draw a pattern: as a PNG, an animated GIF, or in the terminal");
  Framing& framing = render.framing;
  add_pattern_argument(command, render.path)->required();
  add_parsed_generations(command, render.generations);
  add_path_option(command, "-o,--output", "FILE", "A .png of one generation, or a .gif of several",
                  render.output);
  add_text_option(command, "--size", "WxH",
                  "In pixels. Default: the pattern's shape, within 1200x900",
                  [&framing](const std::string& text) { framing.size = parse_picture_size(text); });
  add_text_option(command, "--region", "X,Y,W,H",
                  "The cells to show. Default: all but ships that escape from an animation",
                  [&framing](const std::string& text) { framing.region = parse_region(text); });
  command.add_flag("--all", framing.everything, "Keep escaping ships in view");
  command.add_flag("--axes", framing.axes, "Draw coordinates and a scale");
  command.add_flag("--caption", framing.caption, "Write the generation on each frame");
  command.add_flag("--follow", framing.follow, "Move along with a spaceship");
  command.add_flag_callback(
      "--dark", [&framing] { framing.theme = Theme::kDark; }, "Light cells on a dark ground");
  command.add_option("--fps", render.frames_per_second, "Frames a second in a GIF. Default: 12")
      ->type_name("N")
      ->check([](const std::string& text) {
        const double rate = std::strtod(text.c_str(), nullptr);
        return rate >= 0.01 && rate <= 50 ? "" : "it must be from 0.01 to 50";
      });
  add_stepping_options(command, render.rules, render.resources);
}

void add_plot_command(CLI::App& app, PlotCommand& plot) {
  CLI::App& command =
      *app.add_subcommand("plot", "Chart the population of patterns against the generation");
  Plot& chart = plot.plot;
  add_pattern_argument(command, chart.paths)->required();
  add_parsed_generations(command, chart.generations)
      ->required()
      ->description("Those to plot. A long range with no stride is sampled");
  add_path_option(command, "-o,--output", "FILE", "An .svg; - prints it", plot.output)->required();
  add_text_option(command, "--title", "TEXT", "Above the chart. Default: from the file's name",
                  [&chart](const std::string& text) { chart.title = text; });
  add_text_option(command, "--log", "AXES", "Logarithmic: x, y, xy or none. Default: where needed",
                  [&chart](const std::string& axes) {
                    chart.logarithmic_x = axes.find('x') != std::string::npos;
                    chart.logarithmic_y = axes.find('y') != std::string::npos;
                  })
      ->check(one_of("x y xy none"));
  add_text_option(
      command, "--divide", "POWER", "Divide the population by t or t^2",
      [&chart](const std::string& power) { chart.divisor_power = power == "t" ? 1 : 2; })
      ->check(one_of("t t^2 t2"));
  add_query_options(command, chart.selection, chart.until);
  add_stepping_options(command, chart.rules, plot.resources);
}

void add_view_command(CLI::App& app, ViewCommand& view) {
  CLI::App& command =
      *app.add_subcommand("view", "Watch and edit a pattern in a window; ? lists the keys");
  add_pattern_argument(command, view.path)
      ->description("A pattern file or an apgcode. Default: a random soup");
  add_stepping_options(command, view.rules, view.resources);
  command.get_option("--timeout")->description("Pause after a step that takes this long");
}

// Every command, with the values that its options fill in.
struct Options {
  Options() {
    app.set_version_flag("--version", "hashlife " HASHLIFE_VERSION);
    app.require_subcommand(0, 1);
    // The commands inherit the footer that is set when they are added. The top level gets a shorter
    // one afterwards.
    app.footer(std::string(kReference) + kExamples);
    add_run_command(app, run);
    add_batch_command(app, batch);
    add_analyze_command(app, analyze);
    add_render_command(app, render);
    add_plot_command(app, plot);
    add_view_command(app, view);
    app.footer(kExamples);
  }

  CLI::App app{"Conway's Life and its relatives, exactly, at any generation.", "hashlife"};
  RunCommand run;
  ManyFilesCommand batch;
  ManyFilesCommand analyze;
  RenderCommand render;
  PlotCommand plot;
  ViewCommand view;
};

Manual::Option described(CLI::Option& option) {
  Manual::Option entry = {absl::StrSplit(option.get_name(option.get_positional(), true), ','), "",
                          "", option.get_description()};
  if (option.get_expected_max() != 0) entry.value = option.get_type_name();
  try {
    const std::string choices = option.get_validator(0)->get_name();
    if (choices.find(' ') != std::string::npos) entry.choices = choices;
  } catch (const CLI::OptionNotFound&) {
    // CLI11 has no other way to tell that there is no validator.
  }
  return entry;
}

// The Levenshtein distance: the fewest insertions, deletions and replacements between two words.
std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 0; i < to.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i] ? 0 : 1);
      diagonal = std::exchange(row[i + 1], std::min({replaced, row[i] + 1, row[i + 1] + 1}));
    }
  }
  return row.back();
}

// Names the first argument that was not understood, and what it may have been meant to be.
[[noreturn]] void refuse_unknown(CLI::App& app, const std::string& argument) {
  const bool is_option = argument.size() > 1 && argument.starts_with('-');
  const std::string word = is_option ? argument.substr(0, argument.find('=')) : argument;
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  std::vector<std::string> known;
  if (is_option) {
    for (const CLI::Option* option : (chosen.empty() ? app : *chosen.front()).get_options()) {
      for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
    }
  } else if (chosen.empty()) {
    for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  }
  const auto distance = [&](const std::string& name) {
    return word.size() > 2 && name.starts_with(word) ? 0 : edit_distance(word, name);
  };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  const bool close = nearest != known.end() &&
                     distance(*nearest) <= std::min<std::size_t>(2, (word.size() + 1) / 2);
  throw Error(
      Failure::kUsage,
      absl::StrCat(is_option ? "unknown option "
                             : (chosen.empty() ? "unknown command " : "unexpected argument "),
                   word, close ? "; did you mean " + *nearest + "?" : "", " (see --help)"));
}

}  // namespace

Manual describe_options() {
  Options options;
  Manual manual = {options.app.get_description(), {}, std::string(kReference) + kExamples};
  for (CLI::App* command : options.app.get_subcommands([](CLI::App*) { return true; })) {
    manual.commands.push_back({command->get_name(), command->get_description(), {}});
    for (CLI::Option* option : command->get_options())
      manual.commands.back().options.push_back(described(*option));
  }
  return manual;
}

Command parse_arguments(int argc, const char* const* argv) {
  Options options;
  CLI::App& app = options.app;
  options.view.arguments = argv;
  // CLI11 expects the arguments in reverse order.
  std::vector<std::string> arguments(std::reverse_iterator(argv + argc),
                                     std::reverse_iterator(argv + 1));
  if (!arguments.empty() && arguments.back() == "help") {
    arguments.pop_back();
    if (!arguments.empty() && !arguments.back().starts_with('-') &&
        app.get_subcommands(
               [&](CLI::App* command) { return command->check_name(arguments.back()); })
            .empty())
      refuse_unknown(app, arguments.back());
    arguments.insert(arguments.begin(), "--help");
  }
  try {
    app.parse(arguments);
    // Checked here, so that a misspelt command is reported by its name first.
    if (app.get_subcommands().empty()) throw CLI::RequiredError("A command, such as run,");
  } catch (const CLI::CallForHelp&) {
    return ShowText{app.help()};
  } catch (const CLI::CallForVersion&) {
    return ShowText{app.version() + "\n"};
  } catch (const CLI::ParseError& error) {
    // Report unknown arguments first. A misspelt option would otherwise show up as a missing one.
    for (const std::string& unknown : app.remaining(true)) {
      if (unknown != "--") refuse_unknown(app, unknown);
    }
    throw Error(Failure::kUsage, std::string(error.what()) + " (see --help)");
  }
  if (app.got_subcommand("batch")) return options.batch;
  if (app.got_subcommand("analyze")) return options.analyze;
  if (app.got_subcommand("render")) return options.render;
  if (app.got_subcommand("plot")) return options.plot;
  if (app.got_subcommand("view")) return options.view;
  return options.run;
}

}  // namespace hashlife::cli
