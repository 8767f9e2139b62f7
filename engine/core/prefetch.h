#pragma once

namespace hashlife {

// Starts reading a line of memory that will soon be needed.
//
// g++ takes a function that only prefetches to have no effect, and drops the calls to it. The empty
// statement of assembly counts as an effect.
inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");
}

}  // namespace hashlife
