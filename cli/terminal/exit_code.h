#pragma once

#include <absl/functional/function_ref.h>

namespace hashlife::cli {

inline constexpr int kNeverMetCode = 4;

// Runs a program's work, and turns what it throws into a message and an exit code.
int exit_code_of(absl::FunctionRef<int()> work);

}  // namespace hashlife::cli
