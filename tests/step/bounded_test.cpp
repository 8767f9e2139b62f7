#include "engine/step/bounded.h"

#include <absl/strings/str_cat.h>
#include <oneapi/tbb/global_control.h>

#include <map>

#include "engine/step/dense/flat_grid.h"
#include "engine/tree/edit.h"
#include "engine/tree/packing.h"
#include "engine/tree/row_scanner.h"
#include "engine/tree/state_builder.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace hashlife::testing {
namespace {

// By row and column from the grid's corner.
using GridCells = std::map<Cell, int>;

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

// For a BlockRule of two states or of Generations, perhaps with a blinking background.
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

// In each corner.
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

struct BoundedWorld : World {
  using World::World;

  Tree advance(const Tree& tree, const Kernel& kernel, const BigInt& generations) {
    return BoundedRun(driver, counter, waypoints).advance(tree, kernel, generations);
  }

  Driver driver{store, 1};
  CellCounter counter{store};
  Waypoints waypoints;
};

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

TEST_CASE("Every shape and size of grid agrees with the naive grid") {
  const auto [width, height] = GENERATE(Cell(1, 2), Cell(6, 3), Cell(20, 18), Cell(385, 14),
                                        Cell(2'000'000'000, 1'999'999'998));
  std::mt19937_64 random(width);
  const std::array rules = {"B3/S23", "B2/S34H", "B026/S1", "23/36/4", "B36/S125"};
  BoundedWorld world(std::size_t{16} << 20, 4096);
  for (const std::string& grid : grids_of_size(width, height)) {
    const Rule rule = rule_of(rules[below(random, rules.size())] + grid);
    CAPTURE(rule.str());
    GridCells cells = corner_soups(random, rule);
    Tree tree = grid_tree(world.store, cells, rule);
    const auto targets = vector_targets();
    const Kernel kernel(rule, targets[below(random, static_cast<int>(targets.size()))]);
    std::optional<FlatGrid> flat;
    if (FlatGrid::generation_cost(kernel, world.budget)) flat.emplace(tree, kernel);
    int generation = 0;
    for (const int step : {1, 2, 19}) {
      tree = world.advance(tree, kernel.after(generation), step);
      for (int i = 0; i < step; ++i) cells = naive_grid_step(cells, rule, generation++);
      REQUIRE(grid_cells(tree, rule.grid()) == cells);
      for (std::int64_t left = step; flat && left > 0;)
        left -= flat->advance(left, world.driver.pool());
      if (flat) REQUIRE(grid_cells(flat->tree(), rule.grid()) == cells);
    }
  }
}

TEST_CASE("Once a state returns, any generation is at hand") {
  std::mt19937_64 random(51);
  BoundedWorld world;
  const BigInt googol = BigInt::power(10, 100);
  for (const std::string& grid : grids_of_size(10, 8)) {
    const Rule rule = rule_of((grid[1] == 'K' ? "B026/S1" : "B3/S23") + grid);
    if (rule.grid().width == 0 || rule.grid().height == 0) continue;
    CAPTURE(rule.str());
    std::vector history = {corner_soups(random, rule)};
    std::map<std::pair<GridCells, bool>, int> first_seen;
    int now = 0;
    for (; first_seen.try_emplace({history.back(), now % 2 == 0}, now).second; ++now) {
      history.push_back(naive_grid_step(history.back(), rule, now));
    }
    const int start = first_seen.at({history.back(), now % 2 == 0});
    const BigInt phase = googol + 1 - (googol + 1 - start) / (now - start) * (now - start);
    const Tree later =
        world.advance(grid_tree(world.store, history[0], rule), Kernel(rule), googol + 1);
    CHECK(grid_cells(later, rule.grid()) == history[*phase.to_int64()]);
  }
}

TEST_CASE("A glider goes round a huge torus, or along a tube, for 10^100 generations") {
  BoundedWorld world;
  const BigInt cells_moved = BigInt::power(10, 100) / 4;
  const auto place_after = [&](const std::string& grid) {
    const Tree glider = to_tree(world.store, picture(".O. ..O OOO"));
    const Rect box = *bounding_box(world.advance(glider, Kernel(rule_of(grid)), cells_moved * 4));
    CHECK((box.width == 3 && box.height == 3));
    return std::pair(box.x, box.y);
  };
  const auto wrapped = [](const BigInt& distance, std::int64_t side) {
    return distance - (distance + side / 2) / side * side;
  };
  CHECK(place_after(":T1999999999,1000003") ==
        std::pair(wrapped(cells_moved, 1999999999), wrapped(cells_moved, 1000003)));
  CHECK(place_after(":T0,77") == std::pair(cells_moved, wrapped(cells_moved, 77)));
  const BigInt laps = (cells_moved + 1000003 / 2) / 1000003;
  CHECK(place_after(":T99991+1234,1000003") ==
        std::pair(wrapped(cells_moved + laps * 1234, 99991), wrapped(cells_moved, 1000003)));
}

TEST_CASE("A ship may leave other things behind in a tube") {
  BoundedWorld world;
  const BigInt generations = BigInt::power(10, 30);
  const Tree block = to_tree(world.store, picture("OO OO"), -20, 0);
  const Tree ship = to_tree(world.store, picture("O..O. ....O O...O .OOOO"));
  for (const char* grid : {":T0,64", ":P0,64"}) {
    CHECK(summary(world.advance(united(block, ship), Kernel(rule_of(grid)), generations)) ==
          summary(united(block, ship.moved(generations / 2, 0))));
  }
}

TEST_CASE("Flat grids agree with trees, on several threads and under wide rules", "[threads]") {
  const tbb::global_control threads(tbb::global_control::max_allowed_parallelism, 4);
  const std::string text =
      GENERATE("B3/S23:T1500,1301", "345/2/4:P700,501", "Bosco:T613,415", "Bosco:P601,333",
               "R9,C3,M0,S9..140,B20..130,NC:T30,41", "LifeSuper:C530,61");
  CAPTURE(text);
  const Rule rule = rule_of(text);
  std::mt19937_64 random(52);
  BoundedWorld world;
  ThreadPool pool(4);
  const Rect area = rule.grid().area();
  Tree tree(world.store);
  for (const Rect& corner : {area, area.moved(area.width - 30, area.height - 30)}) {
    tree = united(tree, to_tree(world.store, soup(random, 30, 30, 45), corner.x, corner.y));
  }
  tree = repacked(tree, rule.leaf_level());
  FlatGrid flat(tree, Kernel(rule));
  for (int generation = 0; generation < 6; ++generation) {
    flat.advance(1, pool);
    // What a grid sees beyond its edges, built without the code under test.
    const Tree before = tree;
    for (int i = 0; i < 9 && rule.grid().shape == Grid::Shape::kTorus; ++i) {
      tree = united(tree, before.moved(area.width * (i % 3 - 1), area.height * (i / 3 - 1)));
    }
    tree = rule.grid().shape == Grid::Shape::kCrossSurface
               ? world.advance(tree, Kernel(rule), 1)
               : cropped(world.driver.advance(tree, Kernel(rule), 1), area);
  }
  CHECK(!tree.empty());
  CHECK(summary(flat.tree()) == summary(tree));
}

TEST_CASE("The generations that a bounded run passes are whole and right") {
  std::mt19937_64 random(53);
  BoundedWorld world;
  for (const char* grid : {"B34/S234:T40,30", "B3/S23:T4000,3000"}) {
    const Rule rule = rule_of(grid);
    const Tree start = grid_tree(world.store, corner_soups(random, rule), rule);
    std::map<BigInt, std::string> passed;
    world.waypoints = {
        [&](const Tree& tree, const BigInt& left) { passed[9000 - left] = summary(tree); }, 1000};
    world.advance(start, Kernel(rule), 9000);
    world.waypoints = {};
    CHECK(passed.size() > 2);
    BigInt reached;
    Tree tree = start;
    for (const auto& [generation, cells] : passed) {
      tree = world.advance(tree, Kernel(rule), generation - std::exchange(reached, generation));
      REQUIRE(summary(tree) == cells);
    }
  }
}

}  // namespace
}  // namespace hashlife::testing
