#include "engine/jobs/action.h"

#include <algorithm>

namespace hashlife {

void Action::note(const Pattern& frame) {
  constexpr std::size_t kSamples = 16;
  constexpr int kMostCells = 50'000;
  constexpr int kLongestPeriod = 8;
  const std::size_t number = seen_++;
  if (too_large_ || (number % (frames_ / kSamples + 1) != 0 && seen_ != frames_)) return;
  std::vector<Object> objects;
  too_large_ = frame.population() > kMostCells;
  // A frame that cannot be taken apart can still be drawn. If the work has been stopped, the next
  // step says so.
  if (!too_large_)
    too_large_ = error_from([&] { objects = frame.objects(kLongestPeriod); }).has_value();
  for (const Object& object : objects) {
    if (object.dx == 0 && object.dy == 0) {
      box_ = hull(box_.value_or(object.box), object.box);
    } else if (number == 0) {
      first_ships_.push_back(object);
    }
  }
}

Rect Action::within(const Rect& all) const {
  // A view of so few cells is close enough as it is.
  constexpr int kCloseSide = 64;
  if (too_large_ || !box_ || std::max(all.width, all.height) <= kCloseSide) return all;
  const auto leaves = [](std::int64_t move, const BigInt& ship, const BigInt& start,
                         const BigInt& size) {
    return (move < 0 && ship < start) || (move > 0 && ship >= start + size);
  };
  Rect action = *box_;
  for (const Object& ship : first_ships_) {
    if (!leaves(ship.dx, ship.box.x, box_->x, box_->width) &&
        !leaves(ship.dy, ship.box.y, box_->y, box_->height))
      action = hull(action, ship.box);
  }
  // The margin shows ships on their way out, and what flares up between the samples.
  return overlap(action.widened(std::max(action.width, action.height) / 10 + 12), all)
      .value_or(all);
}

}  // namespace hashlife
