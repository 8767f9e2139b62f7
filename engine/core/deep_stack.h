#pragma once

#include <absl/functional/function_ref.h>

namespace hashlife {

// A call stack that is large enough to walk the deepest tree, so that the caller's need not be. It
// is mapped at its first use, and serves one thread at a time.
class DeepStack {
 public:
  DeepStack() = default;
  DeepStack(const DeepStack&) = delete;
  DeepStack& operator=(const DeepStack&) = delete;
  ~DeepStack();

  // Calls `work` on this thread but on the deep stack, and rethrows what it throws. Calls may nest.
  void run(absl::FunctionRef<void()> work);

 private:
  void* memory_ = nullptr;
  bool in_use_ = false;
};

}  // namespace hashlife
