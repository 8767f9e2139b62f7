#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <utility>

#include "engine/rules/rule.h"

// The oracle: slow, and short enough to trust on sight.
namespace hashlife::testing {

using Cell = std::pair<std::int64_t, std::int64_t>;  // x, y
using Cells = std::set<Cell>;

inline Cells naive_step(const Cells& cells, const Rule& rule) {
  std::map<Cell, int> neighbours;
  for (const auto& [x, y] : cells) {
    for (const int dx : {-1, 0, 1}) {
      for (const int dy : {-1, 0, 1}) neighbours[{x + dx, y + dy}] += dx != 0 || dy != 0 ? 1 : 0;
    }
  }
  Cells next;
  for (const auto& [cell, count] : neighbours) {
    const unsigned counts = cells.contains(cell) ? rule.survival : rule.birth;
    if ((counts >> count & 1) != 0) next.insert(next.end(), cell);
  }
  return next;
}

inline Cells naive_advance(Cells cells, const Rule& rule, int generations) {
  for (int i = 0; i < generations; ++i) cells = naive_step(cells, rule);
  return cells;
}

}  // namespace hashlife::testing
