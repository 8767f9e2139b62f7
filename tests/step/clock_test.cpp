// Jumps that follow a machine's clock, and series that keep to aligned generations.
#include "engine/step/policy/adaptive_policy.h"
#include "engine/tree/edit.h"
#include "engine/tree/packing.h"
#include "tests/support/catch.h"
#include "tests/support/policies.h"
#include "tests/support/specimens.h"

namespace hashlife::testing {
namespace {

TEST_CASE("Any clock gives the cells of naive Life, with one memo for them all") {
  std::mt19937_64 random(41);
  World world;
  ThreadPool pool(1);
  Hashing hashing(world.store, pool);
  const Kernel life{Rule()};
  std::vector<Cells> history = {soup(random, 14, 14)};
  while (history.size() <= 280) history.push_back(naive_advance(history.back(), Rule(), 1));
  const Tree start = to_tree(world.store, history.front());
  for (const int clock : {3, 1, 5, 7, 9, 15, 1, 23, 31, 33, 69}) {
    for (const int generations :
         {1, clock, 2 * clock, 4 * clock, 4 * clock + 1, 3 * clock, 1 + below(random, 280)}) {
      CAPTURE(clock, generations);
      const Stretch stretch =
          hashing.advance({start, life, 0}, {.limit = generations, .clock = clock});
      REQUIRE(to_cells(stretch.tree) == history[generations]);
    }
  }
}

TEST_CASE("A clock changes no cell under rules with other base cases") {
  const Rule rule = rule_of(GENERATE("345/2/4", "B3/S23/20", "LifeSuper", "Bosco", "B026/S1"));
  CAPTURE(rule.str());
  std::mt19937_64 random(42);
  World world;
  ThreadPool pool(1);
  Hashing clocked(world.store, pool);
  World other;
  Hashing plain(other.store, pool);
  const Kernel kernel(rule);
  const Tree start = repacked(to_tree(world.store, soup(random, 20, 20, 50)), rule.leaf_level());
  for (const int clock : {3, 5, 11, 15}) {
    for (const int generations : {clock, 4 * clock, 1 + below(random, 60)}) {
      CAPTURE(clock, generations);
      REQUIRE(
          summary(
              clocked.advance({start, kernel, 0}, {.limit = generations, .clock = clock}).tree) ==
          summary(
              plain.advance({copied(start, other.store), kernel, 0}, {.limit = generations}).tree));
    }
  }
}

// The policy that users get. It tells the clock of the last jump.
class WatchedPolicy : public policy::AdaptivePolicy {
 public:
  WatchedPolicy(const Kernel& kernel, int& clock) : AdaptivePolicy(kernel, 0), clock_(&clock) {}

  void note(const Order& order, const Outcome& outcome, const Situation& now) override {
    if (order.way == Way::kHashing) *clock_ = order.clock;
    AdaptivePolicy::note(order, outcome, now);
  }

 private:
  int* clock_;
};

TEST_CASE("The driver finds the clock of a machine, and none in a soup") {
  std::mt19937_64 random(43);
  const bool machine = GENERATE(true, false);
  World world;
  World other;
  const Kernel life{Rule()};
  const Tree start =
      to_tree(world.store, machine ? clocked_machine(random) : soup(random, 900, 900));
  int clock = 0;
  Driver driver(world.store, 1, [&](const Kernel& kernel) {
    return std::make_unique<WatchedPolicy>(kernel, clock);
  });
  Driver unclocked(other.store, 1, forced(Way::kHashing));
  const BigInt goal = 1 << 20;
  CHECK(summary(driver.advance(start, life, goal)) ==
        summary(unclocked.advance(copied(start, other.store), life, goal)));
  CHECK(clock == (machine ? 15 : 1));
  CHECK(driver.work(Way::kHashing).cost < unclocked.work().cost / 2);
}

TEST_CASE("A short call after a long side trip does not do the trip again") {
  std::mt19937_64 random(43);
  World world;
  const Kernel life{Rule()};
  const Tree start = to_tree(world.store, clocked_machine(random));
  Driver driver(world.store, 1);
  const BigInt far = BigInt::power(10, 12);
  const Tree next = driver.advance(driver.advance(start, life, far), life, 1);
  CHECK(driver.work().cost < 5e6);
  CHECK(summary(next) == summary(driver.advance(start, life, far + 1)));
}

TEST_CASE("A series with a decimal stride is cheaper by side trips, and the same") {
  std::mt19937_64 random(44);
  World world;
  const Kernel life{Rule()};
  Tree tree = to_tree(world.store, scattered_gliders(random, 40));
  Tree expected = tree;
  Driver driver(world.store, 1);
  Driver direct(world.store, 1, forced(Way::kHashing));
  for (int record = 0; record < 400; ++record) {
    tree = driver.advance(tree, life, 10'000);
    expected = direct.advance(expected, life, 10'000);
    REQUIRE(same_cells(tree, expected));
  }
  CHECK(driver.work().cost < direct.work().cost * 0.8);
}

}  // namespace
}  // namespace hashlife::testing
