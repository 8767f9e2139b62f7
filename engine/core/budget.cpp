#include "engine/core/budget.h"

#include <sys/mman.h>

#include "engine/core/error.h"

namespace hashlife {
namespace {

constexpr std::size_t kLargeBlock = std::size_t{64} << 10;
constexpr std::size_t kMallocHeader = 16;

}  // namespace

void Budget::charge(std::size_t bytes) {
  if (bytes > available()) exhausted();
  if (bytes > unused()) reclaim_(bytes - unused());
  if (bytes > unused()) exhausted();
  used_ += bytes;
}

void Budget::exhausted() {
  throw Error(Failure::kMemory, "out of memory: the pattern does not fit in the memory allowed");
}

void* Budget::allocate(std::size_t bytes) {
  charge(bytes + kMallocHeader);
  void* block = bytes < kLargeBlock ? ::operator new(bytes, std::nothrow)
                                    : mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                                           MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block == nullptr || block == MAP_FAILED) {
    refund(bytes + kMallocHeader);
    exhausted();
  }
  return block;
}

void Budget::deallocate(void* block, std::size_t bytes) {
  if (bytes < kLargeBlock) {
    ::operator delete(block);
  } else {
    munmap(block, bytes);
  }
  refund(bytes + kMallocHeader);
}

}  // namespace hashlife
