#include "engine/analysis/settled.h"

#include "tests/support/catch.h"
#include "tests/support/naive_grid.h"
#include "tests/support/policies.h"
#include "tests/support/specimens.h"

namespace hashlife::testing {
namespace {

TEST_CASE("Random policies that take settled patterns apart agree with naive Life") {
  std::mt19937_64 random(51);
  World world;
  Driver driver(world.store, 1, at_random(random));
  int successes = 0;
  const TakeApart take_apart = [&](const Tree& tree, const Kernel& kernel, double allowance) {
    Simulator sim(driver, world.store, kernel);
    std::vector<PeriodicPart> parts = periodic_objects(sim, tree, allowance * 64);
    successes += parts.empty() ? 0 : 1;
    return parts;
  };
  const Cells oscillators =
      moved(picture("..O....O........O OO.OOOO.OO......O ..O....O........O"), 25, 25);
  const auto with_glider = [&](int at) {
    Cells cells = moved(glider(), at, at);
    cells.merge(Cells(oscillators));
    return cells;
  };
  // The last two must be refused: one for the glider that is coming, and the other for its edges.
  for (const auto& [text, start, settled] : {std::tuple("B3/S23", with_glider(45), true),
                                             {"B0/S", picture("O.....O"), true},
                                             {"23/3/4", picture("OO....OO OO....OO"), true},
                                             {"B3/S23", with_glider(0), false},
                                             {"B3/S23:T20,14", glider(), false}}) {
    CAPTURE(text);
    const Rule rule = rule_of(text);
    successes = 0;
    for (int round = 0; round < 30; ++round) {
      driver.forget_pattern();
      GridCells cells;
      for (const auto& [x, y] : start) cells[{y, x}] = 1;
      Tree tree = grid_tree(world.store, cells, rule);
      for (int generation = 0; generation < 40;) {
        const int stride = static_cast<int>(below(random, 20));
        tree = driver.advance(tree, Kernel(rule).after(generation), stride, {}, take_apart);
        for (int i = 0; i < stride; ++i) cells = naive_grid_step(cells, rule, generation++);
        REQUIRE(grid_cells(tree, rule.grid()) == cells);
      }
    }
    CHECK((successes > 0) == settled);
  }
}

}  // namespace
}  // namespace hashlife::testing
