#pragma once

#include "engine/analysis/simulator.h"
#include "engine/core/area.h"

namespace hashlife {

// Spaceships that have left a small pattern behind. Stepping them would be about half the work on a
// soup, so they are lifted off its tiles for as long as it provably cannot reach them.
class EscapedShips {
 public:
  // `interval` is the most ticks that pass between two calls of survey().
  EscapedShips(Simulator& sim, std::int64_t interval)
      : sim_(&sim),
        interval_(interval),
        ships_(sim.store().budget()),
        cells_(sim.store().budget()) {}

  // Looks at the simulator's field, which is at that tick, and returns the population with the
  // ships. It puts them back if the rest has come near, and with `lifting` it lifts more.
  std::int64_t survey(std::int64_t tick, bool lifting);

  // All the cells, those of the field too.
  [[nodiscard]] CellList with_field(std::int64_t tick) const;

 private:
  struct Ship {
    PlacedShape placed;
    std::int64_t tick;  // At which it was there.
    TileField::Filled tile;
  };

  std::optional<Ship> ship_in(const TileField::Filled& tile, std::int64_t tick);
  [[nodiscard]] bool is_clear_of(const Ship& ship, const Area& rest, std::int64_t tick) const;
  [[nodiscard]] bool may_meet(const Ship& ship, const Ship& other, std::int64_t tick) const;
  void lift(std::size_t first, Area& rest, std::int64_t tick);

  Simulator* sim_;
  std::int64_t interval_;
  Vector<Ship> ships_;
  CellList cells_;  // Of one tile.
};

}  // namespace hashlife
