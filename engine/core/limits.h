#pragma once

#include <cstddef>
#include <cstdint>

// What the engine refuses. docs/formats.md lists the same limits for users.
namespace hashlife::limits {

// Digits in a generation, a position or a run count.
inline constexpr int kDigits = 3000;

// Levels of a tree. 2^10000 is just above 10^3010, so it holds any sum of such numbers.
inline constexpr int kLevels = 10000;

inline constexpr std::size_t kCommentBytes = std::size_t{16} << 20;

// The text of a rule file, and the transitions of its table once repeated variables have values.
inline constexpr std::size_t kRuleBytes = std::size_t{64} << 20;
inline constexpr std::size_t kTransitions = 1'000'000;

// What gzip may inflate to. Past the smaller size, it may also be only so many times the file.
inline constexpr std::int64_t kInflatedBytes = std::int64_t{64} << 30;
inline constexpr std::int64_t kFreelyInflatedBytes = std::int64_t{1} << 30;
inline constexpr std::int64_t kInflationRatio = 200;

// The estimated size of a file that we write cell by cell.
inline constexpr std::int64_t kFlatFileBytes = 1'000'000'000;

inline constexpr std::size_t kFrames = 100'000;
inline constexpr std::size_t kPlotPoints = 10'000'000;

inline constexpr int kThreads = 1024;

}  // namespace hashlife::limits
