#pragma once

#include "cli/process/resources.h"
#include "cli/terminal/printer.h"
#include "engine/jobs/evaluate.h"

namespace hashlife::cli {

struct RunCommand {
  Request request;
  Format format = Format::kTable;
  Resources resources;
};

// Returns 0, or prints the record of the failure and throws an Error that names the file at fault.
int execute(const RunCommand& command);

}  // namespace hashlife::cli
