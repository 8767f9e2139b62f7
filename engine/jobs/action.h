#pragma once

#include "engine/api/universe.h"

namespace hashlife {

// Finds where the action of an animation is: all its cells but the spaceships that leave.
class Action {
 public:
  explicit Action(std::size_t frames) : frames_(frames) {}

  // Takes each frame in turn, and looks at some of them.
  void note(const Pattern& frame);
  // `all` holds every frame. It is also the answer where there is no better one.
  [[nodiscard]] Rect within(const Rect& all) const;

 private:
  std::size_t frames_;
  std::size_t seen_ = 0;
  bool too_large_ = false;
  std::optional<Rect> box_;
  std::vector<Object> first_ships_;
};

}  // namespace hashlife
