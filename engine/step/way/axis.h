#pragma once

#include <array>
#include <bitset>
#include <cstdint>

namespace hashlife {

// A line that ships follow, forwards or backwards. Its parallels are numbered, and called lanes.
struct Axis {
  static constexpr int kPeriod = 4;

  // How far a ship goes forwards in kPeriod generations.
  int dx;
  int dy;
  // What a step to the east, or to the south, adds to the lane.
  int east;
  int south;

  [[nodiscard]] constexpr std::int32_t lane(std::int32_t x, std::int32_t y) const {
    return east * x + south * y;
  }
  // Cells whose lanes differ by more than this have no neighbour in common.
  [[nodiscard]] constexpr int reach() const { return 2 * (east * east + south * south); }
};

// Those of gliders, and those of the light, middle and heavy spaceships.
inline constexpr std::array<Axis, 4> kAxes = {
    {{1, 1, 1, -1}, {1, -1, 1, 1}, {2, 0, 0, 1}, {0, 2, 1, 0}}};

using AxisSet = std::bitset<kAxes.size()>;

}  // namespace hashlife
