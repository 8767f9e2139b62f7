#include "cli/commands/run.h"

#include "cli/process/signals.h"
#include "cli/terminal/run_status.h"
#include "engine/core/files.h"

namespace hashlife::cli {
namespace {

// Whether a pattern may be typed or printed on the terminal, where a status line would garble it.
bool pattern_uses_terminal(const Request& request) {
  return (request.path == "-" && isatty(STDIN_FILENO) != 0) ||
         (request.save_path && is_stream(*request.save_path) && isatty(STDOUT_FILENO) != 0);
}

void print_records(const RunCommand& command, absl::FunctionRef<std::string(const Row&)> lines_of,
                   Stream stream) {
  const Request& request = command.request;
  const auto threads = allow_threads(command.resources.threads);
  const Universe universe(with_remarks(engine_settings(command.resources, process_control())));
  RunStatus status(!pattern_uses_terminal(request));
  evaluate(
      universe, request,
      [&](const Record& record) {
        status.write(stream, lines_of(row_of(request.path, fields_of(record))));
      },
      status.progress());
}

}  // namespace

int execute(const RunCommand& command) {
  const Request& request = command.request;
  const Stream stream = request.save_path == "-" ? Stream::kError : Stream::kOutput;
  for (const auto& path : {request.save_path, request.checkpoint_path}) {
    if (path && !is_stream(*path) && is_same_file(*path, "/dev/stdout")) {
      throw Error(Failure::kUsage, "the records go to " + *path + " too, and would be replaced");
    }
  }
  Printer printer(command.format, request.generations.span().str().size());
  bool first = true;
  const auto lines_of = [&](const Row& row) {
    return printer.lines(row, std::exchange(first, false));
  };
  if (command.resources.timeout) start_timeout(*command.resources.timeout);
  try {
    print_records(command, lines_of, stream);
    return 0;
  } catch (const Error& error) {
    if (error.failure() == Failure::kUsage || error.failure() == Failure::kCancelled) throw;
    // Writing records may be what failed, and the first cause is the one to report.
    error_from(
        [&] { write_text(stream, lines_of(row_of(request.path, error, fields_of(Record())))); });
    rethrow_naming(request.path);
  }
}

}  // namespace hashlife::cli
