#include "engine/step/driver.h"

#include <oneapi/tbb/global_control.h>

#include "engine/tree/census.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace hashlife::testing {
namespace {

constexpr std::size_t kMegabyte = std::size_t{1} << 20;

Cells glider() { return picture(".O. ..O OOO"); }

Rule random_rule(std::mt19937_64& random) {
  if (below(random, 3) == 0) return {};
  return {static_cast<std::uint16_t>(below(random, 256) * 2),
          static_cast<std::uint16_t>(below(random, 512))};
}

std::string summary(const Tree& tree) {
  const auto box = bounding_box(tree);
  return box.value().x.str() + "," + box.value().y.str() + " " + Census(tree.store()).digest(tree, box);
}

// Where a seeded soup gets to with these means.
std::string soup_after(int side, int generations, World& world, std::size_t threads) {
  std::mt19937_64 random(7);
  Tree tree = to_tree(world.store, soup(random, side, side));
  Driver driver(world.store, threads);
  tree = driver.advance(tree, Kernel(Rule()), generations);
  return summary(tree);
}

TEST_CASE("Any rule, place and split of the steps agrees with naive Life on every target") {
  for (const VectorTarget& target : vector_targets()) {
    std::mt19937_64 random(5);
    World world(kMegabyte / 2);
    Driver driver(world.store, 1);
    for (int round = 0; round < 40; ++round) {
      const Rule rule = random_rule(random);
      const BigInt x = (BigInt(below(random, 3) - 1) << below(random, 90)) + below(random, 99);
      const BigInt y = below(random, 99) - x;
      Cells cells = soup(random, 1 + below(random, 40), 1 + below(random, 40), below(random, 100));
      Tree tree = to_tree(world.store, cells, x, y);
      for (int left = below(random, rule == Rule() ? 150 : 40); left > 0;) {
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
  const Kernel replicator(Rule::parse("B1357/S1357"));
  const Kernel seeds(Rule::parse("B2/S"));
  const Cells corners = {{0, 0}, {31, 0}, {0, 31}, {31, 31}};
  const Cells photons = picture("....O..O.... .....OO..... ");
  for (const int n : {1, 7, 8, 9, 16, 17, 31, 32, 33, 127, 128, 129, 1023, 1024, 1025, 4096}) {
    CAPTURE(n);
    const Tree grown = driver.advance(to_tree(world.store, corners), replicator, n);
    CHECK(bounding_box(grown) == Rect{-n, -n, 32 + 2 * n, 32 + 2 * n});
    CHECK(to_cells(driver.advance(to_tree(world.store, photons), seeds, n)) == moved(photons, 0, n));
  }
}

TEST_CASE("A glider is in its exact place after 10^1000 generations") {
  World world(16 * kMegabyte);
  const BigInt generations = BigInt::power(10, 1000);
  const Tree tree =
      Driver(world.store, 1).advance(to_tree(world.store, glider()), Kernel(Rule()), generations + 1);
  CHECK(to_cells(tree, generations / 4, generations / 4) == naive_step(glider(), Rule()));
}

TEST_CASE("Threads and memory caps change no cell", "[threads]") {
  const tbb::global_control allow(tbb::global_control::max_allowed_parallelism, 8);
  World roomy;
  const std::string expected = soup_after(400, 700, roomy, 1);
  for (const std::size_t threads : {1, 2, 8}) {
    CAPTURE(threads);
    World tight((2 + threads / 2) * kMegabyte);
    CHECK(soup_after(400, 700, tight, threads) == expected);
    CHECK(tight.store.collections() > 2);
  }
  World again;
  CHECK(soup_after(400, 700, again, 8) == expected);
}

TEST_CASE("A jump that cannot finish throws, and leaves the memo right", "[threads]") {
  const tbb::global_control allow(tbb::global_control::max_allowed_parallelism, 8);
  std::mt19937_64 random(8);
  const std::size_t threads = GENERATE(1, 8);
  const Failure failure = GENERATE(Failure::kMemory, Failure::kTimeout);
  World world((failure == Failure::kMemory ? 4 : 256) * kMegabyte);
  Driver driver(world.store, threads);
  const Kernel seeds(Rule::parse("B2/S"));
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
