#include "cli/terminal/exit_code.h"

#include <exception>
#include <new>

#include "cli/process/signals.h"
#include "cli/terminal/output.h"

namespace hashlife::cli {
namespace {

int fail(Failure failure, const char* message) {
  constexpr int kKilledBySignal = 128;
  complain(message);
  switch (failure) {
    case Failure::kFile:
      break;
    case Failure::kUsage:
      return 2;
    case Failure::kTimeout:
    case Failure::kMemory:
      return 3;
    case Failure::kCancelled:
      return kKilledBySignal + received_signal();
  }
  return 1;
}

}  // namespace

int exit_code_of(absl::FunctionRef<int()> work) {
  try {
    return work();
  } catch (const Error& error) {
    return fail(error.failure(), error.what());
  } catch (const std::bad_alloc&) {
    return fail(Failure::kMemory, "out of memory");
  } catch (const std::exception& error) {
    return fail(Failure::kFile, error.what());
  }
}

}  // namespace hashlife::cli
