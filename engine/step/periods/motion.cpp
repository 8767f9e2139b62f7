#include "engine/step/periods/motion.h"

#include <algorithm>
#include <bit>

namespace hashlife {

std::optional<Motion> motion_of(const Tree& tree, std::int64_t period, int range,
                                std::int64_t looks, Advance advance) {
  const auto stride = static_cast<std::int64_t>(
      std::bit_ceil(static_cast<std::uint64_t>((period + looks - 1) / looks)));
  Vector<Rect> boxes(tree.store().budget());
  Tree later = tree;
  for (std::int64_t done = 0; done < period; done += stride) {
    const auto box = bounding_box(later);
    if (!box) return std::nullopt;
    boxes.push_back(*box);
    later = advance(later, std::min(stride, period - done));
  }
  const auto move = displacement(tree, later);
  if (!move) return std::nullopt;
  Rect envelope = boxes.front();
  for (std::int64_t done = 0; const Rect& box : boxes) {
    envelope = hull(envelope, box.moved(-move->dx * done / period, -move->dy * done / period));
    done += stride;
  }
  // Both the cells and the frame move between looks, and the divisions round.
  return Motion{period, *move,
                envelope.widened(2 * range * (stride - 1) + (*move == Displacement() ? 0 : 1))};
}

std::optional<BigInt> time_apart(const Motion& one, const Motion& other, int range) {
  BigInt longest;
  for (const bool swapped : {false, true}) {
    const Motion& near = swapped ? other : one;
    const Motion& far = swapped ? one : other;
    for (const bool along_x : {true, false}) {
      const auto start = along_x ? &Rect::x : &Rect::y;
      const auto move = along_x ? &Displacement::dx : &Displacement::dy;
      // No cell sees both across a gap of twice the range.
      const BigInt spare = far.envelope.*start - near.envelope.*start -
                           (along_x ? near.envelope.width : near.envelope.height) - 2 * range;
      if (spare < 0) continue;
      const BigInt closing = near.move.*move * far.period - far.move.*move * near.period;
      if (closing <= 0) return std::nullopt;
      longest = std::max(longest, spare * near.period * far.period / closing);
    }
  }
  return longest;
}

}  // namespace hashlife
