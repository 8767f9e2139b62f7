#include "engine/core/deep_stack.h"

#include <sys/mman.h>
#include <ucontext.h>

#include <exception>

#include "engine/core/budget.h"

// The address sanitizer must be told of each change of stack. These symbols are weak, so they are
// null in a build without it.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" [[gnu::weak]] void __sanitizer_start_switch_fiber(void**, const void*, std::size_t);
extern "C" [[gnu::weak]] void __sanitizer_finish_switch_fiber(void*, const void**, std::size_t*);
// NOLINTEND(readability-identifier-naming)

namespace hashlife {
namespace {

constexpr std::size_t kStackBytes = std::size_t{16} << 20;
// The lowest pages stay inaccessible, so that an overflow faults and corrupts nothing.
constexpr std::size_t kGuardBytes = std::size_t{256} << 10;

struct Call {
  absl::FunctionRef<void()> work;
  std::exception_ptr failure;
};

// Hands the call over to start_call(), because makecontext() cannot pass it a pointer.
thread_local Call* starting_call = nullptr;

void start_call() {
  Call& call = *starting_call;
  const void* callers_stack = nullptr;
  std::size_t callers_bytes = 0;
  const bool sanitized = __sanitizer_start_switch_fiber != nullptr;
  if (sanitized) __sanitizer_finish_switch_fiber(nullptr, &callers_stack, &callers_bytes);
  try {
    call.work();
  } catch (...) {
    call.failure = std::current_exception();
  }
  if (sanitized) __sanitizer_start_switch_fiber(nullptr, callers_stack, callers_bytes);
}

}  // namespace

DeepStack::~DeepStack() {
  if (memory_ != nullptr) munmap(memory_, kStackBytes);
}

void DeepStack::run(absl::FunctionRef<void()> work) {
  if (in_use_) return work();
  if (memory_ == nullptr) {
    void* memory = mmap(nullptr, kStackBytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED) Budget::exhausted();
    mprotect(memory_ = memory, kGuardBytes, PROT_NONE);
  }
  ucontext_t caller;
  ucontext_t callee;
  getcontext(&callee);
  callee.uc_stack = {.ss_sp = memory_, .ss_size = kStackBytes};
  callee.uc_link = &caller;
  makecontext(&callee, start_call, 0);

  Call call = {work};
  starting_call = &call;
  in_use_ = true;
  void* sanitizer_state = nullptr;
  const bool sanitized = __sanitizer_start_switch_fiber != nullptr;
  if (sanitized) __sanitizer_start_switch_fiber(&sanitizer_state, memory_, kStackBytes);
  swapcontext(&caller, &callee);
  if (sanitized) __sanitizer_finish_switch_fiber(sanitizer_state, nullptr, nullptr);
  in_use_ = false;
  starting_call = nullptr;
  if (call.failure) std::rethrow_exception(call.failure);
}

}  // namespace hashlife
