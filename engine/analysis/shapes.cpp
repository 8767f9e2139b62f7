#include "engine/analysis/shapes.h"

#include "engine/analysis/simulator.h"

namespace hashlife {
namespace {

// The memory for one entry beside its lists of cells.
constexpr std::size_t kEntryBytes = 512;
// A few megabytes.
constexpr std::size_t kMostKeptCells = std::size_t{1} << 15;
constexpr std::size_t kMostCellsInSmallGroup = 64;

// Nearly all ash stays in place with period 1 or 2, and a search would take far longer to start
// than it takes to see that.
std::optional<Shape> as_period_two(Simulator& sim, const CellList& cells) {
  const CellList next = sim.advance(cells, 1);
  if (next == cells) return Shape{cells, {1, {}, box_of(cells)}, cells};
  if (sim.advance(next, 1) != cells) return std::nullopt;
  CellList trail = united(cells, next);
  return Shape{cells, {2, {}, box_of(trail)}, std::move(trail)};
}

}  // namespace

const CellList& PlacedShape::phase(Simulator& sim, std::int64_t ticks) const {
  const std::int64_t period = shape->motion.period;
  if (period == 1 || ticks % period == 0) return shape->cells;
  const std::int64_t part = (ticks % period + period) % period;
  if (const auto known = shape->phases.find(part); known != shape->phases.end())
    return known->second;
  // A copy has no spare room.
  const CellList cells = sim.advance(shape->cells, part);
  return shape->phases.emplace(part, cells).first->second;
}

void PlacedShape::append_cells(Simulator& sim, std::int64_t ticks, CellList& all) const {
  const auto& [period, move, envelope] = shape->motion;
  const std::int64_t periods = (ticks < 0 ? ticks - period + 1 : ticks) / period;
  const std::int64_t dx = x + *move.dx.to_int64() * periods;
  const std::int64_t dy = y + *move.dy.to_int64() * periods;
  for (const ListedCell& cell : phase(sim, ticks))
    all.push_back({cell.y + dy, cell.x + dx, cell.state});
}

std::size_t ShapeCache::Hash::operator()(const CellList& cells) const {
  constexpr std::uint64_t kMixer = 0x9e3779b97f4a7c15;
  std::uint64_t hash = 0;
  for (const auto& [y, x, state] : cells)
    hash = (hash + (static_cast<std::uint64_t>(y) << 24U) + static_cast<std::uint64_t>(x) * 256 +
            state) *
           kMixer;
  return hash ^ hash >> 32U;
}

void ShapeCache::set_key(const CellList& cells) {
  key_ = cells;
  key_ = moved(std::move(key_), -cells.front().x, -cells.front().y);
}

const Shape* ShapeCache::known_ship(const CellList& cells) {
  set_key(cells);
  const auto known = entries_.find(key_);
  if (known == entries_.end()) return nullptr;
  const std::optional<Shape>& shape = known->second.shape;
  return shape && shape->motion.move != Displacement() ? &*shape : nullptr;
}

const Shape* ShapeCache::shape_of(Simulator& sim, const CellList& cells, std::int64_t scale,
                                  PartOf part_of) {
  set_key(cells);
  auto known = entries_.find(key_);
  if (known == entries_.end()) {
    Entry entry = examine(sim, key_, scale);
    const bool worth_keeping = entry.shape || key_.size() <= kMostCellsInSmallGroup ||
                               (part_of == PartOf::kMachine &&
                                std::cmp_less(cells_, most_listed_cells(sim.store().budget()) / 8));
    if (!worth_keeping) return nullptr;
    bytes_.add(kEntryBytes);
    known = entries_.emplace(key_, std::move(entry)).first;
    cells_ += key_.size();
  } else {
    if (!known->second.shape && known->second.scale < scale)
      known->second = examine(sim, key_, scale);
    known->second.used_again = true;
  }
  const Entry& entry = known->second;
  return entry.shape && entry.scale <= scale ? &*entry.shape : nullptr;
}

// Gives up on cells that spread far, as most do.
ShapeCache::Entry ShapeCache::examine(Simulator& sim, const CellList& cells, std::int64_t scale) {
  constexpr std::int64_t kLooks = 1024;
  if (auto shape = as_period_two(sim, cells)) return {std::move(shape)};
  const Tree tree = sim.tree_of(cells);
  const Rect box = box_of(cells);
  const BigInt widest = (box.width + box.height + 16 * sim.range()) * 2;
  PeriodSearch search = sim.search_from(tree);
  for (std::int64_t reached = 0; reached <= scale; reached = search.furthest().generation) {
    if (const auto repeat = search.step(sim.advancer())) {
      auto motion = sim.least_period(tree, repeat->period);
      if (motion)
        motion = with_envelope(*motion, tree, Grid(), sim.range(), kLooks, sim.advancer());
      if (motion && motion->move != Displacement() && cells.size() < ship_sizes_.size())
        ship_sizes_.set(cells.size());
      if (motion) return {Shape{cells, *motion, CellList(cells.get_allocator())}, reached};
      break;
    }
    const auto now = bounding_box(search.furthest().tree);
    if (!now || now->width + now->height > widest) break;
  }
  return {.scale = scale};
}

void ShapeCache::trim() {
  key_ = CellList(key_.get_allocator());
  if (cells_ <= kMostKeptCells) return;
  // What is kept must leave room for new shapes, so a second sweep may take everything.
  while (cells_ > kMostKeptCells * 3 / 4) {
    for (auto entry = entries_.begin(); entry != entries_.end();) {
      if (std::exchange(entry->second.used_again, false)) {
        ++entry;
      } else {
        cells_ -= entry->first.size();
        entries_.erase(entry++);
      }
    }
  }
  entries_.rehash(0);
  bytes_.set(entries_.size() * kEntryBytes);
}

}  // namespace hashlife
