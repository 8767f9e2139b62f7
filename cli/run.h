#pragma once

#include "cli/printer.h"
#include "cli/resources.h"
#include "engine/api/evaluate.h"

namespace hashlife::cli {

struct RunCommand {
  Request request;
  Format format = Format::kTable;
  Resources resources;
};

// Throws Error, with the file's name in the message, after printing the record of the failure.
void execute(const RunCommand& command);

}  // namespace hashlife::cli
