#pragma once

#include "engine/api/universe.h"

namespace hashlife {

// A copy of a pattern's cells that only draws. It shares nothing with the universe, so one thread
// can show it while another steps on.
class Scene {
 public:
  // Throws Failure::kMemory if it needs more than `memory` bytes.
  Scene(const Pattern& pattern, std::size_t memory);
  Scene(Scene&&) noexcept;
  Scene& operator=(Scene&&) noexcept;
  ~Scene();

  [[nodiscard]] Image draw(const Viewport& viewport, Theme theme) const;

 private:
  struct Copy;
  std::unique_ptr<Copy> copy_;
};

}  // namespace hashlife
