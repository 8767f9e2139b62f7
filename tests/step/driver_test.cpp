#include "engine/step/driver.h"

#include <oneapi/tbb/global_control.h>

#include "engine/step/dense/tile_field.h"
#include "engine/step/periods/period_skipper.h"
#include "engine/step/periods/ship_probe.h"
#include "engine/tree/edit.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"
#include "tests/support/specimens.h"

namespace hashlife::testing {
namespace {

constexpr std::size_t kMegabyte = std::size_t{1} << 20;

Tree seeded_soup(World& world, int side) {
  std::mt19937_64 random(7);
  return to_tree(world.store, soup(random, side, side));
}

// By hashing alone.
std::string soup_after_jump(World& world, std::size_t threads) {
  ThreadPool pool(threads);
  Hashing hashing(world.store, pool);
  return summary(hashing.jump(seeded_soup(world, 400), Kernel(Rule()), 700));
}

TEST_CASE("Any rule, place and split of the steps agrees with naive Life on every target") {
  for (const VectorTarget& target : vector_targets()) {
    std::mt19937_64 random(5);
    World world(kMegabyte / 2, 1024);
    Driver driver(world.store, 1);
    for (int round = 0; round < 30; ++round) {
      const Rule rule = random_rule(random);
      const BigInt x = (BigInt(below(random, 3) - 1) << below(random, 90)) + below(random, 99);
      const BigInt y = below(random, 99) - x;
      Cells cells = soup(random, 1 + below(random, 40), 1 + below(random, 40), below(random, 100));
      Tree tree = to_tree(world.store, cells, x, y);
      for (int left = below(random, rule.steps_like(Rule()) ? 150 : 40); left > 0;) {
        const int step = 1 + below(random, left);
        left -= step;
        CAPTURE(target.name, round, rule.str(), step);
        cells = naive_advance(cells, rule, step);
        tree = driver.advance(tree, Kernel(rule, target), step);
        REQUIRE(to_cells(tree, x, y) == cells);
      }
    }
    CHECK(world.store.collections() > 0);
  }
}

TEST_CASE("One long jump equals many short ones") {
  std::mt19937_64 random(6);
  World world(4 * kMegabyte);
  Driver driver(world.store, 1);
  const Kernel life{Rule()};
  const Tree start = to_tree(world.store, soup(random, 24, 24));
  Tree tree = start;
  BigInt generation;
  // More lengths than the memo has tags.
  for (int step = 1; step <= 1200; ++step) {
    tree = driver.advance(tree, life, step);
    generation += step;
    if (step % 100 == 0) REQUIRE(summary(tree) == summary(driver.advance(start, life, generation)));
  }
}

TEST_CASE("Growth at the speed of light loses no cells at the edge") {
  World world;
  Driver driver(world.store, 1);
  const Kernel replicator(rule_of("B1357/S1357"));
  const Kernel seeds(rule_of("B2/S"));
  const Cells corners = {{0, 0}, {31, 0}, {0, 31}, {31, 31}};
  const Cells photons = picture("....O..O.... .....OO..... ");
  for (const int n : {1, 7, 8, 9, 16, 17, 31, 32, 33, 127, 128, 129, 1023, 1024, 1025, 4096}) {
    CAPTURE(n);
    const Tree grown = driver.advance(to_tree(world.store, corners), replicator, n);
    CHECK(bounding_box(grown) == Rect{-n, -n, 32 + 2 * n, 32 + 2 * n});
    CHECK(to_cells(driver.advance(to_tree(world.store, photons), seeds, n)) ==
          moved(photons, 0, n));
  }
}

TEST_CASE("A glider is in its exact place after 10^1000 generations") {
  World world(16 * kMegabyte);
  const BigInt generations = BigInt::power(10, 1000);
  const Tree tree = Driver(world.store, 1)
                        .advance(to_tree(world.store, glider()), Kernel(Rule()), generations + 1);
  CHECK(to_cells(tree, generations / 4, generations / 4) == naive_step(glider(), Rule()));
}

TEST_CASE("Threads and memory caps change no cell", "[threads]") {
  const tbb::global_control allow(tbb::global_control::max_allowed_parallelism, 8);
  World roomy;
  const std::string expected = soup_after_jump(roomy, 1);
  for (const std::size_t threads : {1, 2, 8}) {
    CAPTURE(threads);
    World tight((2 + threads / 2) * kMegabyte, 16384);
    CHECK(soup_after_jump(tight, threads) == expected);
    CHECK(tight.store.collections() > 2);
  }
  World shared;
  CHECK(soup_after_jump(shared, 8) == expected);

  World dense;
  Driver driver(dense.store, 8);
  CHECK(summary(driver.advance(seeded_soup(dense, 400), Kernel(Rule()), 700)) == expected);
  CHECK(driver.dense_rounds() > 0);
}

TEST_CASE("Tiles agree with naive Life for any rule on every target") {
  for (const VectorTarget& target : vector_targets()) {
    std::mt19937_64 random(10);
    World world;
    ThreadPool pool(1);
    for (int round = 0; round < 16; ++round) {
      const Kernel kernel(random_rule(random), target);
      CAPTURE(target.name, round, kernel.rule().str());
      const BigInt x = BigInt(1) << below(random, 90);
      Cells cells = moved(soup(random, 1 + below(random, 70), 1 + below(random, 30)),
                          below(random, 99), below(random, 99));
      cells.merge(moved(glider(), -below(random, 99), -below(random, 99)));
      TileField field(to_tree(world.store, cells, x, -x));
      for (int left = kernel.rule().steps_like(Rule()) ? 20 : 3; left > 0; --left) {
        field.advance_round(kernel, pool);
        cells = naive_advance(cells, kernel.rule(), TileField::kRoundGenerations);
        REQUIRE(to_cells(field.tree(), x, -x) == cells);
      }
    }
  }
}

TEST_CASE("A soup is stepped as tiles while it burns, and by hashing afterwards") {
  World world;
  Driver driver(world.store, 1);
  const Kernel life{Rule()};
  const BigInt generations = BigInt::power(10, 12);
  const Tree start = seeded_soup(world, 300);
  const Tree end = driver.advance(start, life, generations);
  CHECK(driver.dense_rounds() > 50);
  CHECK(driver.dense_rounds() < 5000);

  World other;
  ThreadPool pool(1);
  Hashing hashing(other.store, pool);
  CHECK(summary(end) == summary(hashing.jump(seeded_soup(other, 300), life, generations)));
  CHECK(driver.computed_squares() < hashing.work().squares);
}

// Two jumps of Life that pay for a period search, and then a skip. Returns the generations left.
BigInt search_and_skip(Hashing& hashing, Tree& tree, BigInt left) {
  const Kernel life{Rule()};
  PeriodSkipper shortcut(hashing, life);
  for (int jumps = 0; jumps < 2; ++jumps) {
    tree = hashing.jump(tree, life, 64);
    left -= 64;
    shortcut.follow(tree, 64, 100000, left);
  }
  shortcut.skip(tree, left);
  return left;
}

TEST_CASE("A large spaceship skips its periods, and one with a stray block does not") {
  std::mt19937_64 random(11);
  Cells cells = fleet(random, 40);
  const bool stray = GENERATE(false, true);
  if (stray) cells.merge(moved(picture("OO OO"), 0, 900));
  World world;
  ThreadPool pool(1);
  Hashing hashing(world.store, pool);
  const BigInt goal = BigInt::power(10, 40);
  Tree tree = to_tree(world.store, cells);
  const BigInt left = search_and_skip(hashing, tree, goal);
  CHECK(left == (stray ? goal - 128 : 0));
  if (!stray) CHECK(to_cells(tree, goal / 4, goal / 4) == cells);
}

TEST_CASE("Parts that lie far apart skip their periods until they might meet") {
  std::mt19937_64 random(13);
  const Cells ships = fleet(random, 12);
  const bool in_the_way = GENERATE(false, true);
  const Cells rest = moved(picture("OOO"), 90'100, in_the_way ? 90'000 : -9000);
  World world;
  ThreadPool pool(1);
  Hashing hashing(world.store, pool);
  const Tree start = united(to_tree(world.store, ships), to_tree(world.store, rest));
  const BigInt goal = 1'000'001;
  Tree tree = start;
  const BigInt left = search_and_skip(hashing, tree, goal);
  CHECK((in_the_way ? left > 640'000 && left < 642'000 : left == 0));
  CHECK(summary(tree) == summary(hashing.jump(start, Kernel(Rule()), goal - left)));
}

TEST_CASE("An oscillator's period is skipped too, and under B0 only in pairs of generations") {
  World world;
  ThreadPool pool(1);
  Hashing hashing(world.store, pool);
  const auto [rule, cells, period] = GENERATE(
      std::tuple("B3/S23", "..O....O.. OO.OOOO.OO ..O....O..", 15), std::tuple("B0/S", "O", 2));
  const Kernel kernel(rule_of(rule));
  PeriodSkipper shortcut(hashing, kernel);
  Tree tree = hashing.jump(to_tree(world.store, picture(cells)), kernel, 64);
  BigInt left = BigInt::power(10, 40) + 1;
  for (int jumps = 0; jumps < 2; ++jumps) {
    tree = hashing.jump(tree, kernel, 64);
    shortcut.follow(tree, 64, 10'000'000, left);
  }
  shortcut.skip(tree, left);
  CHECK(left == (period == 15 ? 11 : 1));
}

TEST_CASE("A large spaceship's tips give its period away, but only the cells confirm it") {
  Cells cells = schick_engines();
  const bool stray = GENERATE(false, true);
  if (stray) cells.merge(moved(picture("OO OO"), 20000, 100));
  World world;
  ThreadPool pool(1);
  Hashing hashing(world.store, pool);
  const Kernel life{Rule()};
  Tree tree = to_tree(world.store, cells);
  CHECK(period_of_tips(tree, hashing, life, 100) == 12);

  PeriodSkipper shortcut(hashing, life);
  BigInt left = 12005;
  CHECK(shortcut.try_tips(tree, left) == !stray);
  shortcut.skip(tree, left);
  CHECK(left == (stray ? 12005 : 0));
  CHECK(to_cells(tree, stray ? 0 : -6000, 0) == naive_advance(cells, Rule(), stray ? 0 : 5));
}

TEST_CASE("A fleet that only looks like chaos soon goes back to hashing") {
  std::mt19937_64 random(12);
  World world;
  Driver driver(world.store, 1);
  const Cells cells = fleet(random, 14);
  const BigInt goal = BigInt::power(10, 30);
  Tree tree = to_tree(world.store, cells);
  for (int record = 1; record <= 3; ++record) {
    tree = driver.advance(tree, Kernel(Rule()), goal);
    REQUIRE(to_cells(tree, goal * record / 4, goal * record / 4) == cells);
  }
  CHECK(driver.dense_rounds() > 0);
  CHECK(driver.dense_rounds() < 200);
  // What was learnt under one rule must not reach another.
  const Kernel stasis(rule_of("B/S012345678"));
  CHECK(summary(driver.advance(tree, stasis, goal)) == summary(tree));
}

TEST_CASE("A period is confirmed on the cells") {
  World world;
  const Tree tree = to_tree(world.store, picture("OO. O.O .O."));
  const auto move = displacement(tree, to_tree(world.store, picture("OO. O.O .O."), -77, 1234));
  CHECK((move.value().dx == -77 && move.value().dy == 1234));
  CHECK_FALSE(displacement(tree, to_tree(world.store, picture(".OO O.O .O."), -77, 1234)));
}

TEST_CASE("A jump that turns out long is given up for shorter ones, which are all visited") {
  // A glider flies for a long time, and then sets off chaos in a field of blocks.
  Cells cells = moved(glider(), -250000, -250000);
  for (int block = 0; block < 900; ++block) {
    cells.merge(moved(picture("OO OO"), block % 30 * 5, block / 30 * 6));
  }
  World world;
  const Kernel life{Rule()};
  const Tree start = to_tree(world.store, cells);
  const BigInt goal = 1 << 24;
  std::map<BigInt, Tree> seen;
  const auto visit = [&](const Tree& tree, const BigInt& left) { seen.emplace(goal - left, tree); };
  Driver driver(world.store, 1);
  driver.advance(start, life, goal, {visit, 100});
  std::vector<BigInt> lengths;
  for (BigInt last; const auto& [generation, tree] : seen) {
    lengths.push_back(generation - std::exchange(last, generation));
    REQUIRE(summary(tree) == summary(driver.advance(start, life, generation)));
  }
  CHECK_FALSE(std::is_sorted(lengths.begin(), lengths.end() - 1));
}

TEST_CASE("A collection that is stopped loses nothing") {
  World world;
  Driver driver(world.store, 1);
  const Tree tree = seeded_soup(world, 700);
  const std::string later = summary(driver.advance(tree, Kernel(Rule()), 20));
  world.control.set_deadline(Control::Clock::now());
  CHECK(failure_of([&] { world.store.shrink(); }) == Failure::kTimeout);
  world.control.set_deadline(Control::Clock::time_point::max());
  std::mt19937_64 random(13);
  to_tree(world.store, soup(random, 300, 300));
  CHECK(seeded_soup(world, 700).root() == tree.root());
  CHECK(summary(driver.advance(tree, Kernel(Rule()), 20)) == later);
}

TEST_CASE("A jump that cannot finish throws, and leaves the memo right", "[threads]") {
  const tbb::global_control allow(tbb::global_control::max_allowed_parallelism, 8);
  std::mt19937_64 random(8);
  const std::size_t threads = GENERATE(1, 8);
  const Failure failure = GENERATE(Failure::kMemory, Failure::kTimeout);
  World world((failure == Failure::kMemory ? 4 : 256) * kMegabyte);
  Driver driver(world.store, threads);
  const Kernel seeds(rule_of("B2/S"));
  const Cells cells = soup(random, 30, 30);
  const Tree tree = to_tree(world.store, cells);
  if (failure == Failure::kTimeout) {
    world.control.set_deadline(Control::Clock::now() + std::chrono::milliseconds(50));
  }
  CHECK(failure_of([&] { driver.advance(tree, seeds, 1000000); }) == failure);
  world.control.set_deadline(Control::Clock::time_point::max());
  CHECK(to_cells(driver.advance(tree, seeds, 40)) == naive_advance(cells, seeds.rule(), 40));
}

}  // namespace
}  // namespace hashlife::testing
