#include "engine/step/driver.h"

#include <oneapi/tbb/global_control.h>

#include "engine/step/dense/tile_field.h"
#include "engine/tree/edit.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"
#include "tests/support/policies.h"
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
  return summary(Driver(world.store, threads, forced(Way::kHashing))
                     .advance(seeded_soup(world, 400), Kernel(Rule()), 700));
}

TEST_CASE("Any rule, place and split of the steps agrees with naive Life on every target") {
  for (const VectorTarget& target : vector_targets()) {
    std::mt19937_64 random(5);
    World world(kMegabyte, 1024);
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
  CHECK(driver.work(Way::kTiles).cost > 0);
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
      const Tree start = to_tree(world.store, cells, x, -x);
      TileField field(start.store());
      field.load(start);
      for (int left = kernel.rule().steps_like(Rule()) ? 20 : 3; left > 0; --left) {
        field.advance_round(kernel, pool);
        cells = naive_advance(cells, kernel.rule(), TileField::kRoundGenerations);
        REQUIRE(to_cells(field.tree(start.x(), start.y()), x, -x) == cells);
      }
    }
  }
}

TEST_CASE("Tiles go any number of generations, in any order of lengths") {
  std::mt19937_64 random(11);
  World world;
  TileField field(world.store);
  for (int round = 0; round < 20; ++round) {
    const Kernel kernel(round % 2 == 0 ? Rule() : random_rule(random));
    Cells cells = soup(random, 30, 20);
    const Tree start = to_tree(world.store, cells);
    field.load(start);
    for (int stretch = 0; stretch < (round % 2 == 0 ? 12 : 2); ++stretch) {
      const int generations = below(random, 20);
      field.advance(kernel, generations);
      cells = naive_advance(cells, kernel.rule(), generations);
      REQUIRE(to_cells(field.tree(start.x(), start.y())) == cells);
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
  CHECK(driver.work(Way::kTiles).cost > 10'000);
  CHECK(driver.work(Way::kTiles).cost < 500'000);

  World other;
  Driver hashing(other.store, 1, forced(Way::kHashing));
  CHECK(summary(end) == summary(hashing.advance(seeded_soup(other, 300), life, generations)));
  CHECK(driver.work().squares < hashing.work().squares);
}

// Carries out one order with a PeriodSkipper that experiments by hashing.
Stretch skip(World& world, const Tree& tree, const Kernel& kernel, Way way, const BigInt& limit) {
  ThreadPool pool(1);
  Hashing hashing(world.store, pool);
  CellCounter counter(world.store);
  PeriodSkipper skipper(counter, std::bind_front(&Hashing::advance, &hashing));
  return skipper.advance(
      {tree, kernel, 0},
      {.way = way, .limit = limit, .allowance = 100'000, .search = {.longest_period = 100}});
}

TEST_CASE("A large spaceship skips its periods, and one with a stray block does not") {
  std::mt19937_64 random(11);
  Cells cells = fleet(random, 40);
  const bool stray = GENERATE(false, true);
  if (stray) cells.merge(moved(picture("OO OO"), 0, 800));
  World world;
  const BigInt goal = BigInt::power(10, 40);
  const auto [tree, outcome] =
      skip(world, to_tree(world.store, cells), Kernel(Rule()), Way::kPeriods, goal);
  CHECK(outcome.generations == (stray ? 0 : goal));
  CHECK(to_cells(tree, outcome.generations / 4, outcome.generations / 4) == cells);
}

TEST_CASE("Parts that lie far apart skip their periods until they might meet") {
  std::mt19937_64 random(13);
  const Cells ships = fleet(random, 12);
  const bool in_the_way = GENERATE(false, true);
  const Cells rest = moved(picture("OOO"), 90'100, in_the_way ? 90'000 : -9000);
  World world;
  const Tree start = united(to_tree(world.store, ships), to_tree(world.store, rest));
  const Kernel life{Rule()};
  const auto [tree, outcome] = skip(world, start, life, Way::kPeriods, 1'000'001);
  const BigInt& gone = outcome.generations;
  CHECK((in_the_way ? gone > 358'000 && gone < 360'000 : gone == 1'000'001));
  CHECK(summary(tree) ==
        summary(Driver(world.store, 1, forced(Way::kHashing)).advance(start, life, gone)));
}

TEST_CASE("An oscillator's period is skipped too, and under B0 only in pairs of generations") {
  World world;
  const auto [rule, cells, period] = GENERATE(
      std::tuple("B3/S23", "..O....O.. OO.OOOO.OO ..O....O..", 15), std::tuple("B0/S", "O", 2));
  const Kernel kernel(rule_of(rule));
  const Tree tree =
      Driver(world.store, 1).advance(to_tree(world.store, picture(cells)), kernel, 64);
  const BigInt goal = BigInt::power(10, 40) + 1;
  CHECK(goal - skip(world, tree, kernel, Way::kPeriods, goal).outcome.generations ==
        (period == 15 ? 10 : 1));
}

TEST_CASE("A period is skipped only from where it begins") {
  World world;
  const auto [tree, outcome] =
      skip(world, to_tree(world.store, picture("OO O.")), Kernel(Rule()), Way::kPeriods, 1000);
  CHECK((outcome.known_period == 1 && outcome.generations == 1000));
  CHECK(to_cells(tree) == picture("OO OO"));
}

TEST_CASE(
    "A large spaceship's outermost cells give its period away, but only the whole confirms it") {
  Cells cells = schick_engines();
  const bool stray = GENERATE(false, true);
  if (stray) cells.merge(moved(picture("OO OO"), 20000, 100));
  World world;
  const auto [tree, outcome] =
      skip(world, to_tree(world.store, cells), Kernel(Rule()), Way::kShipProbe, 12005);
  CHECK(outcome.known_period == (stray ? std::nullopt : std::optional<BigInt>(12)));
  CHECK(outcome.generations == 5);
  CHECK(to_cells(tree) == naive_advance(cells, Rule(), 5));
}

TEST_CASE("A search for returns to the start is not misled by what repeats later") {
  World world;
  Driver driver(world.store, 1);
  const auto advance = [&](const Tree& tree, std::int64_t generations) {
    return driver.advance(tree, Kernel(Rule()), generations);
  };
  const auto period_of = [&](const char* cells) -> std::int64_t {
    PeriodSearch search(
        to_tree(world.store, picture(cells)),
        [&](const Tree& tree) { return sighting_of(driver.counter(), tree, false, false); },
        PeriodSearch::Against::kStart);
    while (search.furthest().generation < 100) {
      if (const auto repeat = search.step(advance)) return repeat->period;
    }
    return 0;
  };
  CHECK(period_of("..O....O.. OO.OOOO.OO ..O....O..") == 15);
  CHECK(period_of("OO O.") == 0);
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
  CHECK(driver.work(Way::kTiles).cost > 0);
  CHECK(driver.work(Way::kTiles).cost < 20'000);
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
