#pragma once

#include <cstddef>

#include "engine/core/budget.h"

namespace hashlife {

// An array of bytes that grows and shrinks without moving. Address space is reserved once; only
// the part in use is mapped and charged, so a small job pays nothing for a large budget.
class PageArray {
 public:
  PageArray(Budget& budget, std::size_t max_bytes);
  PageArray(const PageArray&) = delete;
  PageArray& operator=(const PageArray&) = delete;
  ~PageArray();

  // Rounds up to whole pages. Added pages read as zero; dropped ones go back to the system.
  void resize(std::size_t bytes);

  // The same for a table that is about to be written all over. Its first pages are then cheaper to
  // fault in together; later ones are huge, and are left to the threads that fill them.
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
