#include "cli/run.h"

#include "cli/signals.h"

namespace hashlife::cli {
namespace {

void try_to_print(Printer& printer, const Row& row) {
  try {
    printer.print(row);
  } catch (const Error&) {
    // It may be the writing of records that failed; the first cause is the one to report.
  }
}

}  // namespace

void execute(const RunCommand& command) {
  const Request& request = command.request;
  const Resources& resources = command.resources;
  Printer printer(command.format, request.save_path == "-" ? Stream::kError : Stream::kOutput,
                  request.generations.span().str().size());
  if (resources.timeout) start_timeout(*resources.timeout);
  try {
    const Oversubscription oversubscription(resources.threads);
    const Universe universe(engine_settings(resources, process_control()));
    evaluate(universe, request,
             [&](const Record& record) { printer.print(row_of(request.path, record)); });
  } catch (const Error& error) {
    if (error.failure() == Failure::kUsage || error.failure() == Failure::kCancelled) throw;
    try_to_print(printer, row_of(request.path, error));
    throw Error(error.failure(), request.path + ": " + error.what());
  }
}

}  // namespace hashlife::cli
