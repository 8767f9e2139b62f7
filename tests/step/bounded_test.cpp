#include <oneapi/tbb/global_control.h>

#include <map>

#include "engine/step/dense/flat_grid.h"
#include "engine/step/driver.h"
#include "engine/tree/edit.h"
#include "engine/tree/packing.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"
#include "tests/support/naive_grid.h"

namespace hashlife::testing {
namespace {

struct BoundedWorld : World {
  using World::World;

  Tree advance(const Tree& tree, const Kernel& kernel, const BigInt& generations) {
    return driver.advance(tree, kernel, generations, visitor);
  }

  Driver driver{store, 1};
  Visitor visitor;
  ThreadPool pool{1};
};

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
    if (width < 1000 && FlatGrid::costs_for(kernel)) flat.emplace(tree, kernel);
    int generation = 0;
    for (const int step : {1, 2, 19}) {
      tree = world.advance(tree, kernel.after(generation), step);
      for (int i = 0; i < step; ++i) cells = naive_grid_step(cells, rule, generation++);
      REQUIRE(grid_cells(tree, rule.grid()) == cells);
      for (std::int64_t left = step; flat && left > 0;) left -= flat->advance(left, world.pool);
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

TEST_CASE("A glider on a Klein bottle is where the naive grid's period puts it") {
  const Rule rule = rule_of(GENERATE(":K14*,11", ":K11,14*", ":K14*+1,9", ":K9,12*+1", ":K13*,12"));
  CAPTURE(rule.str());
  BoundedWorld world;
  std::vector<GridCells> history(1);
  for (const auto& [x, y] : picture(".O. ..O OOO")) history[0][{y + 2, x + 3}] = 1;
  do {
    history.push_back(naive_grid_step(history.back(), rule, 0));
  } while (history.back() != history.front());
  const BigInt period = std::ssize(history) - 1;
  const Tree start = grid_tree(world.store, history.front(), rule);
  for (const int more : {0, 1, 77, 1234}) {
    const BigInt goal = BigInt::power(10, 30) + more;
    const Tree end = world.advance(start, Kernel(rule), goal);
    CHECK(grid_cells(end, rule.grid()) == history[*(goal - goal / period * period).to_int64()]);
  }
}

TEST_CASE(
    "A ship on a large Klein bottle skips its periods, if the rule looks the same in a mirror") {
  BoundedWorld world;
  const Tree glider = to_tree(world.store, picture(".O. ..O OOO"));
  // Two laps in y undo the mirror, and this is a multiple of those and of the width.
  const BigInt period = BigInt(4) * 1000 * 2 * 999;
  CHECK(summary(world.advance(glider, Kernel(rule_of(":K1000*,999")), period * period)) ==
        summary(glider));
  CHECK(world.driver.work().cost < 1e6);
  CHECK_FALSE(rule_of("B2/S34H:K100*,99").grid().seamless());
  CHECK_FALSE(rule_of("W30:K100*,99").grid().seamless());
  CHECK(rule_of("W90:K100*,99").grid().seamless());
  CHECK_FALSE(rule_of("W90:K100,99*").grid().seamless());
}

TEST_CASE("A series on a torus finds its period once") {
  BoundedWorld world;
  const Kernel kernel(rule_of(":T1000,1000"));
  const Tree start =
      to_tree(world.store,
              picture(".O............................OO ..O...........................OO OOO"));
  Tree tree = world.advance(start, kernel, 1'000'000'000);
  const double first = world.driver.work().cost;
  for (int record = 0; record < 100; ++record) tree = world.advance(tree, kernel, 1'000'000'000);
  CHECK(summary(tree) == summary(start));
  CHECK(world.driver.work().cost < 2 * first);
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
               : cropped(world.driver.advance(tree, Kernel(Rule(rule.definition())), 1), area);
  }
  CHECK(!tree.empty());
  CHECK(summary(flat.tree()) == summary(tree));
}

TEST_CASE("The generations that a bounded run passes are whole and right") {
  std::mt19937_64 random(53);
  BoundedWorld world;
  for (const char* grid : {"B34/S234:T400,300", "B3/S23:T4000,3000"}) {
    const Rule rule = rule_of(grid);
    const Tree start = grid_tree(world.store, corner_soups(random, rule), rule);
    std::map<BigInt, std::string> passed;
    world.visitor = {
        [&](const Tree& tree, const BigInt& left) { passed[9000 - left] = summary(tree); }, 1000};
    world.advance(start, Kernel(rule), 9000);
    world.visitor = {};
    CHECK(passed.size() > 2);
    BigInt reached;
    Tree tree = start;
    for (const auto& [generation, cells] : passed) {
      tree = world.advance(tree, Kernel(rule), generation - std::exchange(reached, generation));
      REQUIRE(summary(tree) == cells);
    }
  }
}

TEST_CASE("Parts of a tube at very different distances each skip their periods") {
  BoundedWorld world;
  const Kernel kernel(rule_of(":T0,64"));
  const Tree ship = to_tree(world.store, picture("O..O. ....O O...O .OOOO"));
  const Tree block = to_tree(world.store, picture("OO OO"), 0, 20);
  const BigInt far = BigInt::power(10, 9);
  const Tree still = united(block.moved(far, 0), block.moved(-far * far, 0));
  // The ship passes the nearer block.
  CHECK(summary(world.advance(united(still, ship), kernel, far * far)) ==
        summary(united(still, ship.moved(far * far / 2, 0))));
}

}  // namespace
}  // namespace hashlife::testing
