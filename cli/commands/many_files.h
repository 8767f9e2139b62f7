#pragma once

#include "cli/process/resources.h"
#include "cli/terminal/printer.h"
#include "engine/jobs/report.h"

namespace hashlife::cli {

// `batch` or `analyze`. The timeout is for each file.
struct ManyFilesCommand {
  ReportRequest request;
  // By default a table, or what the name of the results file suggests.
  std::optional<Format> format;
  Resources resources;
  int jobs = 0;  // 0 if not given.
};

// Returns the exit code: 1 if any pattern failed, or else 4 if any never met the condition. Throws
// Error if the command as a whole fails.
int execute(const ManyFilesCommand& command);

}  // namespace hashlife::cli
