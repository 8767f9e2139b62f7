#include "engine/core/page_array.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <memory>

namespace hashlife {
namespace {

constexpr std::size_t kHugePage = std::size_t{2} << 20;

}  // namespace

PageArray::PageArray(Budget& budget, std::size_t max_bytes)
    : charge_(budget),
      max_bytes_(round_up(std::min(max_bytes, budget.limit()), kHugePage)),
      reservation_(mmap(nullptr, max_bytes_ + kHugePage, PROT_NONE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
  if (reservation_ == MAP_FAILED) Budget::exhausted();
  void* start = reservation_;
  std::size_t space = max_bytes_ + kHugePage;
  start_ = static_cast<std::byte*>(std::align(kHugePage, max_bytes_, start, space));
#ifdef MADV_HUGEPAGE
  // A huge page never reaches past the accessible part, so it cannot exceed the charge.
  madvise(start_, max_bytes_, MADV_HUGEPAGE);
#endif
}

PageArray::~PageArray() { munmap(reservation_, max_bytes_ + kHugePage); }

void PageArray::resize(std::size_t bytes) {
  const std::size_t old_bytes = size();
  bytes = round_up(bytes, getpagesize());
  if (bytes > max_bytes_) Budget::exhausted();
  charge_.set(bytes);
  if (bytes < old_bytes) {
    madvise(start_ + bytes, old_bytes - bytes, MADV_DONTNEED);
    mprotect(start_ + bytes, old_bytes - bytes, PROT_NONE);
  } else if (bytes > old_bytes &&
             mprotect(start_ + old_bytes, bytes - old_bytes, PROT_READ | PROT_WRITE) != 0) {
    charge_.set(old_bytes);
    Budget::exhausted();
  }
}

void PageArray::resize_to_fill(std::size_t bytes) {
  [[maybe_unused]] const std::size_t old_bytes = size();
  resize(bytes);
#ifdef MADV_POPULATE_WRITE
  if (old_bytes < size() && size() <= kHugePage)
    madvise(start_ + old_bytes, size() - old_bytes, MADV_POPULATE_WRITE);
#endif
}

}  // namespace hashlife
