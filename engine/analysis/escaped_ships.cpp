#include "engine/analysis/escaped_ships.h"

#include <algorithm>
#include <bit>
#include <limits>

namespace hashlife {
namespace {

// It is inside out, so its hull with any area is that area.
constexpr std::int64_t kFarOff = std::numeric_limits<std::int32_t>::max();
constexpr Area kNoTiles = {kFarOff, kFarOff, -kFarOff, -kFarOff};

Area area_of(const TileField::Filled& tile) {
  return Area{0, 0, Tile::kWidth, Tile::kHeight}.moved(tile.x, tile.y);
}

}  // namespace

std::int64_t EscapedShips::survey(std::int64_t tick, bool lifting) {
  std::int64_t population = 0;
  for (const Ship& ship : ships_)
    population += std::ssize(ship.placed.phase(*sim_, tick - ship.tick));
  const std::size_t lifted = ships_.size();
  Area rest = kNoTiles;
  sim_->field().each_filled_tile(sim_->kernel(), [&](const TileField::Filled& tile) {
    population += tile.population;
    const bool may_be_ship = lifting && sim_->shapes().may_know_ship(tile.population);
    if (const auto ship = may_be_ship ? ship_in(tile, tick) : std::nullopt) {
      ships_.push_back(*ship);
    } else {
      rest = rest.hull(area_of(tile));
    }
  });
  if (ships_.size() > lifted) lift(lifted, rest, tick);
  if (!std::ranges::all_of(ships_,
                           [&](const Ship& ship) { return is_clear_of(ship, rest, tick); })) {
    load(sim_->field(), with_field(tick));
    ships_.clear();
  }
  return population;
}

std::optional<EscapedShips::Ship> EscapedShips::ship_in(const TileField::Filled& tile,
                                                        std::int64_t tick) {
  cells_.clear();
  for (std::int64_t y = tile.y; std::uint64_t bits : tile.tile->rows) {
    for (; bits != 0; bits &= bits - 1) cells_.push_back({y, tile.x + std::countr_zero(bits), 1});
    ++y;
  }
  const Shape* shape = sim_->shapes().known_ship(cells_);
  if (shape == nullptr) return std::nullopt;
  return Ship{{shape, cells_.front().x, cells_.front().y}, tick, tile};
}

// The ships from `first` on are still in the field. Each that must stay there adds to the rest,
// which may hold back others.
void EscapedShips::lift(std::size_t first, Area& rest, std::int64_t tick) {
  for (std::size_t i = first; i < ships_.size();) {
    const Ship& ship = ships_[i];
    if (is_clear_of(ship, rest, tick) &&
        std::ranges::none_of(std::span(ships_).first(i),
                             [&](const Ship& other) { return may_meet(ship, other, tick); })) {
      ++i;
    } else {
      rest = rest.hull(area_of(ship.tile));
      ships_.erase(ships_.begin() + static_cast<std::ptrdiff_t>(i));
      i = first;
    }
  }
  for (const Ship& ship : std::span(ships_).subspan(first))
    sim_->field().erase_tile(ship.tile.x, ship.tile.y);
}

// Whether the ship is beyond one side of the box, comes no nearer to it, and is further than what
// is in the box can spread and see before the next survey.
bool EscapedShips::is_clear_of(const Ship& ship, const Area& rest, std::int64_t tick) const {
  const auto& [period, move, envelope] = ship.placed.shape->motion;
  // The one cell more is for the rounding below.
  const std::int64_t margin = (interval_ + 2) * sim_->range() + 1;
  const auto beyond = [&](std::int64_t place, const BigInt& start, const BigInt& size,
                          const BigInt& each_period, std::int64_t low, std::int64_t high) {
    const std::int64_t step = *each_period.to_int64();
    const std::int64_t from =
        place + *start.to_int64() + step * (tick - ship.tick) / ship.placed.shape->motion.period;
    return (step >= 0 && from >= high + margin) ||
           (step <= 0 && from + *size.to_int64() + margin <= low);
  };
  return beyond(ship.placed.y, envelope.y, envelope.height, move.dy, rest.top, rest.bottom) ||
         beyond(ship.placed.x, envelope.x, envelope.width, move.dx, rest.left, rest.right);
}

bool EscapedShips::may_meet(const Ship& ship, const Ship& other, std::int64_t tick) const {
  const auto motion_now = [&](const Ship& one) {
    const auto& [period, move, envelope] = one.placed.shape->motion;
    const std::int64_t age = tick - one.tick;
    return Motion{
        period, move,
        envelope.moved(move.dx * age / period + one.placed.x, move.dy * age / period + one.placed.y)
            .widened(1)};
  };
  return time_apart(std::array{motion_now(ship), motion_now(other)}, Grid(), sim_->range())
      .has_value();
}

CellList EscapedShips::with_field(std::int64_t tick) const {
  CellList cells = cells_of(sim_->field(), sim_->store().budget());
  if (ships_.empty()) return cells;
  CellList lifted(cells.get_allocator());
  for (const Ship& ship : ships_) ship.placed.append_cells(*sim_, tick - ship.tick, lifted);
  std::ranges::sort(lifted);
  return united(cells, lifted);
}

}  // namespace hashlife
