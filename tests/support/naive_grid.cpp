#include "tests/support/naive_grid.h"

#include <absl/strings/str_cat.h>

#include "engine/tree/packing.h"
#include "engine/tree/row_scanner.h"
#include "engine/tree/state_builder.h"

namespace hashlife::testing {
namespace {

// The oracle's geometry: the cell that lies at a place just outside the grid, if any does.
std::optional<Cell> cell_at(const Grid& grid, std::int64_t column, std::int64_t row) {
  using enum Grid::Shape;
  const std::int64_t w = grid.width;
  const std::int64_t h = grid.height;
  const auto modulo = [](std::int64_t value, std::int64_t side) {
    return side == 0 ? value : (value % side + side) % side;
  };
  const int across = w == 0 ? 0 : (column < 0 ? -1 : column >= w);
  const int down = h == 0 ? 0 : (row < 0 ? -1 : row >= h);
  if (across == 0 && down == 0) return Cell(row, column);
  if (grid.shape == kPlane) return std::nullopt;
  if ((grid.shape == kSphere || grid.shape == kCrossSurface) && across != 0 && down != 0) {
    return Cell(row - down, column - across);
  }
  if (grid.shape == kSphere) return Cell(column - across, row - down);
  const bool mirrors = grid.shape != kTorus;
  if (down != 0 && (grid.horizontal || grid.shape == kCrossSurface)) {
    column = mirrors ? w - 1 - column - grid.shift : column + down * grid.shift;
  } else if (across != 0 && !grid.horizontal) {
    row = mirrors ? h - 1 - row - grid.shift : row + across * grid.shift;
  }
  return Cell(modulo(row, h), modulo(column, w));
}

}  // namespace

GridCells naive_grid_step(const GridCells& cells, const Rule& rule, int generation) {
  const auto& lives = std::get<BlockRule>(rule.definition().transition).lives;
  const int background = lives[0] ? generation % 2 : 0;
  const auto around = [&](const Cell& cell, int i) {
    return cell_at(rule.grid(), cell.second + i % 3 - 1, cell.first + i / 3 - 1);
  };
  const auto state = [&](const std::optional<Cell>& cell) {
    return cell && cells.contains(*cell) ? cells.at(*cell) : 0;
  };
  GridCells next;
  for (const auto& entry : cells) {
    for (int i = 0; i < 9; ++i) {
      if (const auto cell = around(entry.first, i)) next[*cell];
    }
  }
  for (auto& [cell, result] : next) {
    unsigned block = 0;
    for (int i = 0; i < 9; ++i)
      block = 2 * block + ((state(around(cell, i)) == 1 ? 1 : 0) ^ background);
    const int own = state(cell);
    const bool live = lives[block] != (lives[0] && background == 0);
    result = live && own <= 1 ? 1 : (own == 0 ? 0 : (own + 1) % rule.states());
  }
  std::erase_if(next, [](const auto& entry) { return entry.second == 0; });
  return next;
}

Tree grid_tree(Store& store, const GridCells& cells, const Rule& rule) {
  StateBuilder builder(store, rule.grid().area().x, rule.grid().area().y);
  Cell at;
  for (const auto& [cell, state] : cells) {
    if (cell.first != at.first) builder.end_rows(cell.first - at.first);
    builder.add_run(0, cell.second - (cell.first == at.first ? at.second : 0));
    builder.add_run(state, 1);
    at = {cell.first, cell.second + 1};
  }
  return repacked(builder.finish(), rule.leaf_level());
}

GridCells grid_cells(const Tree& tree, const Grid& grid) {
  GridCells cells;
  scan_runs(tree, [&](const Run& run) {
    for (int i = 0; i < run.length; ++i) {
      cells[{*(tree.y() + run.y - grid.area().y).to_int64(),
             *(tree.x() + run.x + i - grid.area().x).to_int64()}] = run.state;
    }
  });
  return cells;
}

GridCells corner_soups(std::mt19937_64& random, const Rule& rule) {
  const auto near_an_end = [&](std::int64_t side) {
    const std::int64_t depth = below(random, 7) % (side == 0 ? 7 : side);
    return side == 0 || below(random, 2) == 0 ? depth : side - 1 - depth;
  };
  GridCells cells;
  for (int i = 0; i < 90; ++i) {
    cells[{near_an_end(rule.grid().height), near_an_end(rule.grid().width)}] =
        1 + below(random, 4) / 3 * (rule.states() - 2);
  }
  return cells;
}

std::vector<std::string> grids_of_size(std::int64_t w, std::int64_t h) {
  const auto grid = [&](const char* shape, const char* top = "", const char* side = "") {
    return absl::StrCat(":", shape, w, top, ",", h, side);
  };
  return {grid("P"),
          grid("T"),
          grid("T", "+3"),
          grid("T", "", "-5"),
          grid("K", "*"),
          grid("K", "", "*"),
          grid("K", "*+1"),
          grid("K", "", "*+1"),
          grid("C"),
          absl::StrCat(":S", w),
          absl::StrCat(":T0,", h),
          absl::StrCat(":P", w, ",0")};
}

}  // namespace hashlife::testing
