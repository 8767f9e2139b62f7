#pragma once

#include <cstddef>

#include "engine/core/budget.h"

namespace hashlife {

// The least multiple of `unit` that is not below `value`.
constexpr auto round_up(auto value, auto unit) { return (value + unit - 1) / unit * unit; }

// An array of bytes that grows and shrinks without moving. Address space is reserved once; only
// the part in use is mapped and charged, so a small job pays nothing for a large budget.
class PageArray {
 public:
  PageArray(Budget& budget, std::size_t max_bytes);
  ~PageArray();

  // Rounds up to whole pages. Added pages read as zero; dropped ones go back to the system.
  void resize(std::size_t bytes);

  // Like resize(), for a table that is about to be written all over. While the array is small, the
  // new pages are faulted in with one call, which is cheaper than one fault each. A larger array
  // uses huge pages, and leaves the faults to the threads that fill it.
  void resize_to_fill(std::size_t bytes);

  [[nodiscard]] std::size_t size() const { return charge_.bytes(); }
  template <typename T>
  [[nodiscard]] T* as() const {
    return static_cast<T*>(static_cast<void*>(start_));
  }

 private:
  Charge charge_;
  std::size_t max_bytes_;
  void* reservation_;
  std::byte* start_ = nullptr;
};

}  // namespace hashlife
