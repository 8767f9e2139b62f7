#include "cli/run.h"

#include "cli/run_status.h"
#include "cli/signals.h"
#include "engine/formats/output_file.h"

namespace hashlife::cli {
namespace {

// Whether a pattern may be typed or printed there, which a status line would garble.
bool pattern_uses_terminal(const Request& request) {
  return (request.path == "-" && isatty(STDIN_FILENO) != 0) ||
         (request.save_path && is_stream(*request.save_path) && isatty(STDOUT_FILENO) != 0);
}

void print_records(const RunCommand& command, Printer& printer, Stream stream) {
  const Request& request = command.request;
  const Oversubscription oversubscription(command.resources.threads);
  const Universe universe(engine_settings(command.resources, process_control()));
  RunStatus status(!pattern_uses_terminal(request));
  evaluate(
      universe, request,
      [&](const Record& record) {
        status.write(stream, printer.lines(row_of(request.path, fields_of(record))));
      },
      status.progress());
}

void try_to_write(Stream stream, const std::string& text) {
  try {
    write_text(stream, text);
  } catch (const Error&) {
    // It may be the writing of records that failed; the first cause is the one to report.
  }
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
  if (command.resources.timeout) start_timeout(*command.resources.timeout);
  try {
    print_records(command, printer, stream);
    return 0;
  } catch (const Error& error) {
    if (error.failure() == Failure::kUsage || error.failure() == Failure::kCancelled) throw;
    try_to_write(stream, printer.lines(row_of(request.path, error, fields_of({}))));
    rethrow_naming(request.path);
  }
}

}  // namespace hashlife::cli
