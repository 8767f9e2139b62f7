#include "engine/step/periods/parts.h"

#include <bit>

#include "engine/step/grids/edges.h"

namespace hashlife {
namespace {

std::optional<BigInt> time_apart(const Motion& one, const Motion& other, const Grid& grid,
                                 int range) {
  // It is enough that they stay apart along one axis.
  BigInt longest;
  for (const auto& [near, far] : {std::tie(one, other), std::tie(other, one)}) {
    for (const bool along_x : {true, false}) {
      const auto start = along_x ? &Rect::x : &Rect::y;
      const auto move = along_x ? &Displacement::dx : &Displacement::dy;
      // No cell sees both across a gap of twice the range.
      const BigInt spare = far.envelope.*start - near.envelope.*start -
                           (along_x ? near.envelope.width : near.envelope.height) - 2 * range;
      if (spare < 0 || (along_x ? grid.width : grid.height) != 0) continue;
      const BigInt closing = near.move.*move * far.period - far.move.*move * near.period;
      if (closing <= 0) return std::nullopt;
      longest = std::max(longest, spare * near.period * far.period / closing);
    }
  }
  return longest;
}

}  // namespace

std::optional<Motion> with_envelope(Motion motion, const Tree& tree, const Grid& grid, int range,
                                    std::int64_t looks, Advance advance) {
  auto& [period, move, envelope] = motion;
  const auto stride = static_cast<std::int64_t>(
      std::bit_ceil(static_cast<std::uint64_t>((period + looks - 1) / looks)));
  Tree later = tree;
  for (std::int64_t done = 0; done < period; done += stride) {
    const auto box = bounding_box(later);
    if (!box) return std::nullopt;
    envelope = done == 0
                   ? *box
                   : hull(envelope, box->moved(-move.dx * done / period, -move.dy * done / period));
    later = advance(later, std::min(stride, period - done));
  }
  if (!same_cells(shifted(tree, grid, move.dx, move.dy), later)) return std::nullopt;
  // Both the cells and the envelope move between looks, and the divisions above round.
  envelope = envelope.widened(2 * range * (stride - 1) + (move == Displacement() ? 0 : 1));
  return motion;
}

std::optional<BigInt> time_apart(std::span<const Motion> motions, const Grid& grid, int range) {
  std::optional<BigInt> least;
  for (std::size_t i = 0; i < motions.size(); ++i) {
    for (const Motion& other : motions.first(i)) {
      if (const auto time = time_apart(motions[i], other, grid, range))
        least = std::min(least.value_or(*time), *time);
    }
  }
  return least;
}

Tree cells_at(std::span<const PeriodicPart> parts, const BigInt& generation, const Grid& grid,
              Advance advance) {
  Tree all(parts.front().cells.store());
  for (const auto& [cells, motion] : parts) {
    const BigInt periods = floor_divide(generation, motion.period);
    const Tree phase = advance(cells, *(generation - periods * motion.period).to_int64());
    all = united(all, shifted(phase, grid, motion.move.dx * periods, motion.move.dy * periods));
  }
  return all;
}

}  // namespace hashlife
