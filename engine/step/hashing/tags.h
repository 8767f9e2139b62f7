#pragma once

#include "engine/step/hashing/memo.h"
#include "engine/step/way/axis.h"

// The questions that the memo answers about a square.
namespace hashlife::tags {

inline constexpr Memo::Tag kFullSpeed = 0;
inline constexpr Memo::Tag kLayeredFullSpeed = 1;
inline constexpr Memo::Tag kFlattened = 2;
inline constexpr Memo::Tag kLanes =
    3;  // One for each axis, from even generations and from odd ones.
// The rest name the steps below full speed, as they come.
inline constexpr Memo::Tag kFirstStep = kLanes + 2 * kAxes.size();

}  // namespace hashlife::tags
