#include "engine/analysis/cell_list.h"

#include <algorithm>
#include <bit>
#include <iterator>
#include <vector>

#include "engine/core/disjoint_sets.h"
#include "engine/tree/row_scanner.h"

namespace hashlife {

CellList cells_of(const Tree& tree) {
  CellList cells(tree.store().budget());
  scan_runs(tree, [&](const Run& run) {
    const std::int64_t x = *(tree.x() + run.x).to_int64();
    const std::int64_t y = *(tree.y() + run.y).to_int64();
    for (std::int64_t i = 0; i < run.length; ++i) cells.push_back({y, x + i, run.state});
  });
  return cells;
}

CellList cells_of(TileField& field, Budget& budget) {
  constexpr std::size_t kUsualCells = 256;
  CellList cells(budget);
  cells.reserve(kUsualCells);
  field.each_piece([&](std::int64_t x, std::int64_t y, std::uint64_t bits) {
    for (; bits != 0; bits &= bits - 1) cells.push_back({y, x + std::countr_zero(bits), 1});
  });
  return cells;
}

void load(TileField& field, const CellList& cells) {
  field.clear();
  for (const ListedCell& cell : cells) field.paint(cell.x, cell.y, 1);
  field.wake();
}

CellList moved(CellList cells, std::int64_t dx, std::int64_t dy) {
  for (ListedCell& cell : cells) cell = {cell.y + dy, cell.x + dx, cell.state};
  return cells;
}

CellList united(const CellList& one, const CellList& other) {
  CellList both(one.get_allocator());
  both.reserve(one.size() + other.size());
  std::ranges::set_union(one, other, std::back_inserter(both));
  return both;
}

std::optional<Displacement> displacement(const CellList& from, const CellList& to) {
  if (from.size() != to.size()) return std::nullopt;
  const std::int64_t dx = to.front().x - from.front().x;
  const std::int64_t dy = to.front().y - from.front().y;
  return moved(from, dx, dy) == to ? std::optional<Displacement>({dx, dy}) : std::nullopt;
}

Rect box_of(std::span<const ListedCell> cells) {
  const auto [west, east] = std::ranges::minmax(cells, {}, &ListedCell::x);
  return {west.x, cells.front().y, east.x - west.x + 1, cells.back().y - cells.front().y + 1};
}

Vector<CellList> clusters_of(const CellList& cells, int reach, const Control& control,
                             bool hexagonal) {
  Budget& budget = cells.get_allocator().budget();
  DisjointSets sets(cells.size(), budget);
  // For each row within reach above a cell, the first cell that may be within reach too. These only
  // move forwards.
  std::vector<std::size_t> starts(reach + 1);
  StopCheck stop_check(control);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    stop_check.poll();
    for (int up = 0; up <= reach; ++up) {
      const ListedCell from = {cells[i].y - up, cells[i].x - reach, 0};
      while (cells[starts[up]] < from) ++starts[up];
      for (std::size_t j = starts[up];
           j < i && cells[j].y == from.y && cells[j].x <= cells[i].x + reach - (hexagonal ? up : 0);
           ++j) {
        sets.unite(i, j);
      }
    }
  }
  // A set is named by its first cell. Each list gets its whole size at once.
  Vector<std::size_t> numbers(cells.size(), 0, budget);
  for (std::size_t i = 0; i < cells.size(); ++i) ++numbers[sets.find(i)];
  Vector<CellList> clusters(budget);
  clusters.reserve(cells.size() - static_cast<std::size_t>(std::ranges::count(numbers, 0)));
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const std::size_t first = sets.find(i);
    if (first == i) {
      clusters.emplace_back(budget).reserve(numbers[i]);
      numbers[i] = clusters.size() - 1;
    }
    clusters[numbers[first]].push_back(cells[i]);
  }
  return clusters;
}

}  // namespace hashlife
