#include "engine/tree/state_builder.h"

#include <vector>

namespace hashlife {

void StateBuilder::add_run(int state, const BigInt& count) {
  // Add any planes that this state needs, and bring each up to the current position with dead
  // cells.
  while (state >> planes_.size() != 0) {
    const auto [column, row] = planes_.front().position();
    RowBuilder& plane = planes_.emplace_back(planes_.front().store(), x_, y_);
    plane.end_rows(row);
    plane.add_run(false, column);
  }
  for (RowBuilder& plane : planes_) {
    plane.add_run(state % 2 != 0, count);
    state /= 2;
  }
}

void StateBuilder::end_rows(const BigInt& count) {
  for (RowBuilder& plane : planes_) plane.end_rows(count);
}

Tree StateBuilder::finish() {
  std::vector<Tree> planes;
  planes.reserve(planes_.size());
  for (RowBuilder& plane : planes_) planes.push_back(plane.finish());
  return planes.size() == 1 ? planes.front() : from_planes(planes);
}

}  // namespace hashlife
