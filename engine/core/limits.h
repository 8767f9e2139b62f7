#pragma once

#include <cstddef>
#include <cstdint>

// What the engine refuses. docs/formats.md lists the same limits for users.
namespace hashlife::limits {

// The most decimal digits in a generation, a position or a run count.
inline constexpr int kDigits = 3000;

// The most levels in a tree. 2^10000 is just above 10^3010, which leaves room for sums of numbers
// that have kDigits digits.
inline constexpr int kLevels = 10000;

// The total size of the comments in a pattern file.
inline constexpr std::size_t kCommentBytes = std::size_t{16} << 20;

// The text of one pattern that a batch takes from a pipe, or that Python sends to a cluster.
inline constexpr std::size_t kHeldPatternBytes = std::size_t{1} << 30;

// The size of a rule file, and the number of transitions in its table. A transition that repeats a
// variable counts once for each value of that variable.
inline constexpr std::size_t kRuleBytes = std::size_t{64} << 20;
inline constexpr std::size_t kTransitions = 1'000'000;

// Guards against gzip bombs. No file may inflate to more than kInflatedBytes. One that inflates to
// more than kFreelyInflatedBytes may also grow no more than kInflationRatio times.
inline constexpr std::int64_t kInflatedBytes = std::int64_t{64} << 30;
inline constexpr std::int64_t kFreelyInflatedBytes = std::int64_t{1} << 30;
inline constexpr std::int64_t kInflationRatio = 200;

// The estimated size of a file that we write cell by cell.
inline constexpr std::int64_t kFlatFileBytes = 1'000'000'000;

// The frames in an animation, and the points in a plot.
inline constexpr std::size_t kFrames = 100'000;
inline constexpr std::size_t kPlotPoints = 10'000'000;

// How far a cell may see under any rule.
inline constexpr int kRange = 500;

inline constexpr int kThreads = 1024;

}  // namespace hashlife::limits
