#pragma once

#include "engine/core/area.h"
#include "engine/core/budget.h"
#include "engine/kernels/kernel.h"
#include "engine/tree/node.h"

namespace hashlife {

// Signals are followed in ticks of so many generations. Under Life's relatives that is two, so that
// blinkers count as still. The wires of other rules are still from one generation to the next, and
// shorter ticks make for thinner signals, in half as many phases.
inline int tick_under(const Kernel& kernel) { return kernel.cell_by_cell() ? 1 : 2; }

// A signal is an area of cells that may change in the next tick. No other cell will.
using Signals = Vector<Area>;

// A rectangle of squares, and the signals in it. Its cells cannot affect those outside, nor the
// other way round, for as long as its own signals stay in its interior and no others come into it.
struct Zone {
  explicit Zone(Budget& budget) : squares(budget), signals(budget) {}

  [[nodiscard]] Id& at(std::int64_t column, std::int64_t row) {
    return squares[row * columns + column];
  }
  // The cells whose next tick depends on nothing outside the zone.
  [[nodiscard]] Area interior(int tick) const {
    return Area{0, 0, columns << level, rows << level}.widened(-tick);
  }
  [[nodiscard]] bool holds_signals(int tick) const {
    return std::ranges::all_of(signals,
                               [&](const Area& signal) { return interior(tick).contains(signal); });
  }

  int level = 0;  // Of each square.
  std::int64_t columns = 0;
  std::int64_t rows = 0;
  Vector<Id> squares;  // Row by row.
  Signals signals;     // In cells, from the zone's corner.
};

}  // namespace hashlife
