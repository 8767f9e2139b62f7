// Whatever the policy orders, each way of stepping agrees with the naive Life.
#include "engine/tree/edit.h"
#include "tests/support/catch.h"
#include "tests/support/naive_grid.h"
#include "tests/support/policies.h"
#include "tests/support/specimens.h"

namespace hashlife::testing {
namespace {

// From 0 up to kWayCount it is a forced way, and kWayCount stands for random orders.
Driver::MakePolicy policy_number(std::size_t number, std::mt19937_64& random) {
  return number == kWayCount ? at_random(random) : forced(static_cast<Way>(number));
}

// Goes in two pieces, the second of which may start on an odd generation.
void check_against_naive(Driver& driver, Store& store, const Rule& rule, GridCells cells,
                         int generations) {
  CAPTURE(rule.str(), generations);
  Tree tree = grid_tree(store, cells, rule);
  int generation = 0;
  for (const int length : {generations / 3, generations - generations / 3}) {
    tree = driver.advance(tree, Kernel(rule).after(generation), length);
    for (int i = 0; i < length; ++i) cells = naive_grid_step(cells, rule, generation++);
    REQUIRE(grid_cells(tree, rule.grid()) == cells);
  }
}

GridCells placed(const Cells& cells) {
  GridCells result;
  for (const auto& [x, y] : cells) result[{y, x}] = 1;
  return result;
}

TEST_CASE("Forced and random policies agree with naive Life on the plane") {
  const std::size_t number = GENERATE(range<std::size_t>(0, kWayCount + 1));
  CAPTURE(number);
  std::mt19937_64 random(81 + number);
  World world(std::size_t{16} << 20, 8192);
  Driver driver(world.store, 1, policy_number(number, random));
  for (const Rule& rule : {Rule(), rule_of("B36/S23"), rule_of("B026/S1"), rule_of("23/36/4"),
                           rule_of("W110"), random_rule(random), random_rule(random)}) {
    check_against_naive(driver, world.store, rule, placed(soup(random, 12, 12)),
                        rule == Rule() ? 120 : 25);
  }
  // Ships pass each other, and then one of them meets a block that lay far off.
  Cells ships = moved(ship_for(2), 0, 40);
  for (const auto& [x, y] : ship_for(2)) ships.emplace(700 - x, y);
  ships.merge(moved(picture("OO OO"), 900 + below(random, 9), 40));
  check_against_naive(driver, world.store, Rule(), placed(ships), 1900);
  check_against_naive(driver, world.store, Rule(), placed(glider()), 301);
  if (number < kWayCount && number != static_cast<std::size_t>(Way::kFlatGrid))
    CHECK(driver.work(static_cast<Way>(number)).cost > 0);
}

TEST_CASE("Forced and random policies agree with the naive grid on every shape") {
  const std::size_t number = GENERATE(range<std::size_t>(0, kWayCount + 1));
  CAPTURE(number);
  std::mt19937_64 random(91 + number);
  World world(std::size_t{16} << 20, 8192);
  Driver driver(world.store, 1, policy_number(number, random));
  const std::array rules = {"B3/S23", "B3/S23", "W30", "B2/S34H", "B026/S1", "23/36/4"};
  for (const std::string& grid : grids_of_size(20, 14)) {
    const Rule rule = rule_of(rules[below(random, rules.size())] + grid);
    check_against_naive(driver, world.store, rule, corner_soups(random, rule), 30);
    check_against_naive(driver, world.store, rule_of(grid), placed(moved(glider(), 3, 5)),
                        200 + below(random, 99));
  }
}

TEST_CASE("A series agrees with naive Life, whichever goals are reached by side trips") {
  std::mt19937_64 random(61);
  World world;
  Driver driver(world.store, 1, at_random(random));
  for (const char* text : {"B3/S23", "B026/S1", "23/36/4", "B3/S23:K20*,14"}) {
    CAPTURE(text);
    const Rule rule = rule_of(text);
    GridCells cells = placed(soup(random, 9, 9));
    Tree tree = grid_tree(world.store, cells, rule);
    for (int generation = 0; generation < 50;) {
      const int stride = below(random, 6);
      const auto visit = [&](const Tree& /*tree*/, const BigInt& left) { CHECK(left <= stride); };
      tree = driver.advance(tree, Kernel(rule).after(generation), stride, {visit});
      for (int i = 0; i < stride; ++i) cells = naive_grid_step(cells, rule, generation++);
      REQUIRE(grid_cells(tree, rule.grid()) == cells);
    }
  }
}

TEST_CASE("Every way keeps its ids rooted, when the store collects at every chance") {
  const std::size_t number = GENERATE(range<std::size_t>(0, kWayCount + 1));
  CAPTURE(number);
  std::mt19937_64 random(71 + number);
  World world(std::size_t{16} << 20);
  world.store.collect_always();
  Driver driver(world.store, 1, policy_number(number, random));
  for (const char* text : {"B3/S23", "W30", "B026/S1:K12*,10", "23/36/4:T12+3,10"}) {
    check_against_naive(driver, world.store, rule_of(text), placed(soup(random, 6, 6)), 9);
  }
  Cells ships = moved(glider(), 0, 30);
  for (const auto& [x, y] : glider()) ships.emplace(120 - x, 120 - y);
  check_against_naive(driver, world.store, Rule(), placed(ships),
                      number == static_cast<std::size_t>(Way::kStreams) ? 256 : 12);
  CHECK(world.store.collections() > 100);
}

TEST_CASE("When the store collects at every chance, an id that is not rooted is overwritten") {
  World world;
  world.store.collect_always();
  const Id lost = world.store.intern(Leaf{{1, 2, 3}});
  const Tree kept = to_tree(world.store, glider());
  CHECK(world.store.table<Leaf>()[lost] != Leaf{{1, 2, 3}});
  CHECK(to_cells(united(kept, turned(kept, {}))) == glider());
}

}  // namespace
}  // namespace hashlife::testing
