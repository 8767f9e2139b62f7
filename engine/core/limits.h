#pragma once

#include <cstddef>
#include <cstdint>

// What the engine refuses. docs/formats.md lists the same limits for users.
namespace hashlife::limits {

// Digits in a generation, a position or a run count.
inline constexpr int kDigits = 3000;

// Levels of a tree. 2^10000 is just above 10^3010, so it holds any sum of such numbers, and a walk
// down the tree fits an ordinary 8 MB stack.
inline constexpr int kLevels = 10000;

inline constexpr std::size_t kCommentBytes = std::size_t{16} << 20;

// The estimated size of an RLE file that we write.
inline constexpr std::int64_t kRleBytes = 1'000'000'000;

inline constexpr int kThreads = 1024;

}  // namespace hashlife::limits
