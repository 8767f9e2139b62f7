#include "engine/analysis/cell_list.h"

#include <algorithm>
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
  Vector<CellList> clusters(budget);
  Vector<std::size_t> numbers(cells.size(), 0, budget);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (sets.find(i) == i) {
      numbers[i] = clusters.size();
      clusters.emplace_back(budget);
    }
    clusters[numbers[sets.find(i)]].push_back(cells[i]);
  }
  return clusters;
}

}  // namespace hashlife
