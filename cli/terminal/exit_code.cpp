#include "cli/terminal/exit_code.h"

#include "cli/process/signals.h"
#include "cli/terminal/output.h"

namespace hashlife::cli {

int exit_code_of(absl::FunctionRef<int()> work) {
  constexpr int kKilledBySignal = 128;
  int code = 0;
  const std::optional<Error> error = error_from([&] { code = work(); });
  if (!error) return code;
  complain(error->what());
  if (error->failure() == Failure::kCancelled) return kKilledBySignal + received_signal();
  if (error->failure() == Failure::kUsage) return 2;
  if (error->failure() == Failure::kNeverMet) return kNeverMetCode;
  return error->failure() == Failure::kFile ? 1 : 3;
}

}  // namespace hashlife::cli
