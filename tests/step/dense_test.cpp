// The ways without a memo that serve some rules only: rows, and lists of cells.
#include "engine/tree/edit.h"
#include "engine/tree/packing.h"
#include "tests/support/catch.h"
#include "tests/support/policies.h"
#include "tests/support/specimens.h"

namespace hashlife::testing {
namespace {

TEST_CASE("Rows agree with naive Life under Wolfram's rules, from any cells at any place") {
  std::mt19937_64 random(31);
  World world;
  for (int number = 0; number < 256; number += 2) {
    CAPTURE(number);
    const Rule rule = rule_of("W" + std::to_string(number));
    const Cells cells = moved(soup(random, 1 + below(random, 90), 1 + below(random, 5), 20),
                              below(random, 99), below(random, 99));
    const BigInt x = BigInt(below(random, 99)) << below(random, 90);
    const int generations = 1 + below(random, 24);
    const Tree start = to_tree(world.store, cells, x, -x);
    const auto [tree, outcome] =
        advance_wolfram_rows({start, Kernel(rule), 0}, {Way::kRows, generations});
    REQUIRE(outcome.generations == (cells.empty() ? 0 : generations));
    REQUIRE(to_cells(tree, x, -x) == naive_advance(cells, rule, generations));
  }
}

TEST_CASE("A chaotic Wolfram rule goes by rows, and a regular one by hashing") {
  const auto [text, generations, by_rows] =
      GENERATE(std::tuple("W30", 3000, true), std::tuple("W30:P300,0", 3000, false),
               std::tuple("W90", 1 << 20, false));
  World world;
  const Kernel kernel(rule_of(text));
  const Tree start = to_tree(world.store, picture("O"));
  Driver driver(world.store, 1);
  CHECK(summary(driver.advance(start, kernel, generations)) ==
        summary(Driver(world.store, 1, forced(Way::kHashing)).advance(start, kernel, generations)));
  CHECK((driver.work(Way::kRows).cost > 0) == by_rows);
}

TEST_CASE("Rows stop for a visitor on the way") {
  World world;
  Driver driver(world.store, 1);
  const Kernel kernel(rule_of("W30"));
  const Tree start = to_tree(world.store, picture("O"));
  std::set<double> costs;
  const auto visit = [&](const Tree& /*tree*/, const BigInt& /*left*/) {
    costs.insert(driver.work(Way::kRows).cost);
  };
  const Tree end = driver.advance(start, kernel, 5000, {visit, 1 << 16});
  CHECK(costs.size() > 2);
  CHECK(summary(end) ==
        summary(Driver(world.store, 1, forced(Way::kHashing)).advance(start, kernel, 5000)));
}

TEST_CASE("Lists of cells agree with hashing, also where ships leave the array") {
  const Rule rule = rule_of(GENERATE("LifeSuper", "B36/S23Super", "LifeSuper:T70,50"));
  CAPTURE(rule.str());
  std::mt19937_64 random(32);
  World world;
  Cells cells = moved(soup(random, 12, 12), -20, -20);
  cells.merge(ship_for(2));
  const Tree start = repacked(to_tree(world.store, cells), rule.leaf_level());
  Driver driver(world.store, 1, forced(Way::kTiles));
  CHECK(summary(driver.advance(start, Kernel(rule), 603)) ==
        summary(Driver(world.store, 1, forced(Way::kHashing)).advance(start, Kernel(rule), 603)));
  CHECK(driver.work(Way::kTiles).cost > driver.work(Way::kHashing).cost);
}

TEST_CASE("A turmite is stepped as a list of cells, and follows its rule") {
  World world;
  const PatternFile file = parse(world, turmite_file());
  constexpr int kSteps = 30'000;
  Driver driver(world.store, 1);
  const Tree end = driver.advance(file.cells, Kernel(file.rule), kSteps);
  CHECK(driver.work(Way::kTiles).cost > driver.work(Way::kHashing).cost);

  // The ant turns right on colour 0 and left on the others, and leaves the next colour behind.
  std::map<Cell, int> colours;
  Cell place = *to_cells(occupied(file.cells)).begin();
  Cell heading = {0, -1};
  for (int step = 0; step < kSteps; ++step) {
    int& colour = colours[place];
    heading =
        colour == 0 ? Cell(-heading.second, heading.first) : Cell(heading.second, -heading.first);
    colour = (colour + 1) % 3;
    place = {place.first + heading.first, place.second + heading.second};
  }
  Cells expected = {place};
  for (const auto& [cell, colour] : colours) {
    if (colour != 0) expected.insert(cell);
  }
  CHECK(to_cells(occupied(end)) == expected);
}

TEST_CASE("A pattern that grows at a front is stepped as tiles") {
  std::mt19937_64 random(33);
  World world;
  const Kernel maze(rule_of("B3/S12345"));
  const Tree start = to_tree(world.store, soup(random, 32, 32));
  Driver driver(world.store, 1);
  CHECK(summary(driver.advance(start, maze, 3000)) ==
        summary(Driver(world.store, 1, forced(Way::kHashing)).advance(start, maze, 3000)));
  CHECK(driver.work(Way::kTiles).cost > driver.work(Way::kHashing).cost);
}

}  // namespace
}  // namespace hashlife::testing
