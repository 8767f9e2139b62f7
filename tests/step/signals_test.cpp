#include <bit>

#include "engine/step/driver.h"
#include "engine/tree/edit.h"
#include "tests/support/catch.h"
#include "tests/support/policies.h"
#include "tests/support/specimens.h"

namespace hashlife::testing {
namespace {

// Still lifes and oscillators on a grid, and ships that fly into them from all sides.
Cells shooting_range(std::mt19937_64& random, int targets_across, int ships) {
  constexpr int kPitch = 24;
  const std::array targets = {picture("OO OO"), picture("OOO"), picture(".OO. O..O .OO."),
                              picture("OO.. O.O. ..O. ..OO"),
                              picture("..O....O.. OO.OOOO.OO ..O....O..")};
  Cells cells;
  for (int i = 0; i < targets_across * targets_across; ++i) {
    // The last is of period 15, and so is a signal itself.
    const Cells& target = targets[below(random, 40) == 0 ? 4 : below(random, 4)];
    cells.merge(moved(target, i % targets_across * kPitch + below(random, 8),
                      i / targets_across * kPitch + below(random, 8)));
  }
  const int side = targets_across * kPitch;
  for (int i = 0; i < ships; ++i) {
    const std::size_t axis = below(random, kAxes.size());
    const int way = 1 - 2 * below(random, 2);
    const int back = side / 2 + 10 + below(random, 20);
    const int x =
        side / 4 + below(random, side / 2) - way * back * std::clamp(kAxes[axis].dx, -1, 1);
    const int y =
        side / 4 + below(random, side / 2) - way * back * std::clamp(kAxes[axis].dy, -1, 1);
    for (const auto& [dx, dy] : naive_advance(ship_for(axis), Rule(), below(random, 4)))
      cells.emplace(x + way * dx, y + way * dy);
  }
  return cells;
}

TEST_CASE("Tracing signals agrees with naive Life, at any place and in any pieces") {
  std::mt19937_64 random(41);
  World world(std::size_t{16} << 20, 8192);
  Driver driver(world.store, 1, forced(Way::kSignals));
  for (int round = 0; round < 24; ++round) {
    Cells cells = shooting_range(random, 3, 1 + round % 4);
    const BigInt x = BigInt(below(random, 99)) << below(random, 90);
    Tree tree = to_tree(world.store, cells, x, -x);
    for (int piece = 0; piece < 4; ++piece) {
      const int length = 1 + below(random, 300);
      CAPTURE(round, piece, length);
      cells = naive_advance(cells, Rule(), length);
      tree = driver.advance(tree, Kernel(Rule()), length);
      REQUIRE(to_cells(tree, x, -x) == cells);
    }
  }
  CHECK(driver.work(Way::kSignals).cost > 5 * driver.work(Way::kHashing).cost);
}

TEST_CASE("Tracing signals agrees with hashing over long runs, under one rule after another") {
  const std::size_t most_ids = GENERATE(std::size_t{kLeafFlag}, std::size_t{4096});
  std::mt19937_64 random(42);
  World world(std::size_t{32} << 20, most_ids);
  Driver tracing(world.store, 1, forced(Way::kSignals));
  World other;
  Driver hashing(other.store, 1, forced(Way::kHashing));
  const auto check = [&](Tree tree, const Rule& rule, int longest) {
    Tree expected = copied(tree, other.store);
    for (int piece = 0; piece < 3; ++piece) {
      const int length = 2 * below(random, longest / 2);
      CAPTURE(rule.str(), piece, length);
      tree = tracing.advance(tree, Kernel(rule), length);
      expected = hashing.advance(expected, Kernel(rule), length);
      REQUIRE(summary(tree) == summary(expected));
    }
  };
  for (const char* text :
       {"B3/S23", "LifeHistory", "B36/S23", "LifeSuper", "B3/S23", "B3/S238", "B3/S23:T200,150"}) {
    const Rule rule = rule_of(text);
    const Cells cells = rule.grid().bounded() ? glider() : shooting_range(random, 6, 3);
    check(repacked(to_tree(world.store, cells), rule.leaf_level()), rule, 3000);
  }
  // Soups of these rules soon leave a few pulses among still cells, in zones of the smallest
  // leaves.
  for (const char* name : {"JvN29", "Nobili32", "Hutton32", "JvN29"}) {
    std::string text = std::string("x = 14, y = 14, rule = ") + name + "\n";
    for (int i = 1; i <= 14 * 14; ++i) {
      text += static_cast<char>('A' + below(random, 24));
      if (i % 14 == 0) text += '$';
    }
    const PatternFile wires = parse(world, text + "!");
    check(wires.cells, wires.rule, 300);
  }
  const PatternFile ant = parse(world, turmite_file());
  check(ant.cells, ant.rule, 20'000);
  CHECK((world.store.collections() > 0) == (most_ids != kLeafFlag));
  CHECK(tracing.work(Way::kSignals).cost > 10 * tracing.work(Way::kHashing).cost);
}

TEST_CASE(
    "Tracing keeps its ids rooted while signals meet, when the store collects at every chance") {
  std::mt19937_64 random(43);
  World world(std::size_t{16} << 20);
  world.store.collect_always();
  const Cells cells = shooting_range(random, 2, 3);
  const Tree end = Driver(world.store, 1, forced(Way::kSignals))
                       .advance(to_tree(world.store, cells), Kernel(Rule()), 300);
  CHECK(to_cells(end) == naive_advance(cells, Rule(), 300));
}

TEST_CASE("Tracing takes oscillators and escaping ships beyond its own limits") {
  World world;
  Cells cells = moved(glider(), 40, 40);
  cells.merge(picture("..O....O.. OO.OOOO.OO ..O....O.."));
  const BigInt periods = BigInt::power_of_two(GENERATE(40, 54));
  const Tree start = to_tree(world.store, cells);
  const Tree end =
      Driver(world.store, 1, forced(Way::kSignals)).advance(start, Kernel(Rule()), periods * 60);
  CHECK(summary(end) ==
        summary(Driver(world.store, 1).advance(start, Kernel(Rule()), periods * 60)));
}

TEST_CASE("A large still circuit is searched for signals once, even in little memory") {
  // Blocks at random places make far more distinct squares than the search can remember.
  std::mt19937_64 random(44);
  Cells cells = moved(glider(), 2100, 2100);
  for (int i = 0; i < 250 * 250; ++i)
    cells.merge(
        moved(picture("OO OO"), i % 250 * 8 + below(random, 4), i / 250 * 8 + below(random, 4)));
  World world(std::size_t{4} << 20);
  SignalTracer tracer;
  const Tree tree = to_tree(world.store, cells);
  const Kernel life{Rule()};
  CHECK_FALSE(tracer.count(tree, life, 9, 1000).signals);
  const SignalTracer::Count first = tracer.count(tree, life, 9, 1e9);
  REQUIRE(first.signals);
  CHECK(*first.signals >= 1);
  CHECK(tracer.count(tree, life, 9, 1e9).cost < first.cost / 100);

  // A lack of memory only means that there is no count.
  tracer.forget();
  Charge all(world.budget);
  all.set(world.budget.available());
  CHECK_FALSE(tracer.count(tree, life, 9, 1e9).signals);
}

TEST_CASE("A counter with one signal is traced, and shows the right number") {
  constexpr std::int64_t kWire = 1001;
  World world;
  const PatternFile counter = parse(world, counter_file(kWire));
  const auto generation_of = [&](std::int64_t count) {
    return (4 + 2 * kWire) * count - 2 * std::popcount(static_cast<std::uint64_t>(count));
  };
  const auto check = [&](const Tree& tree, std::int64_t count) {
    Cells expected = to_cells(occupied(counter.cells));
    const auto [x, y] = *expected.begin();
    for (int bit = 0; bit < 63; ++bit) {
      if ((count >> bit & 1) != 0) expected.emplace(x - 1 - bit, y);
    }
    CHECK(to_cells(occupied(tree)) == expected);
  };

  Driver driver(world.store, 1);
  std::int64_t count = 123'457;
  Tree tree = driver.advance(counter.cells, Kernel(counter.rule), generation_of(count));
  check(tree, count);
  // A series goes on from there, with an odd generation between each two counts.
  for (int i = 0; i < 5; ++i, count += 1003) {
    tree = driver.advance(tree, Kernel(counter.rule), 777);
    tree = driver.advance(tree, Kernel(counter.rule),
                          generation_of(count + 1003) - generation_of(count) - 777);
    check(tree, count + 1003);
  }
  CHECK(driver.work(Way::kSignals).cost > 5 * driver.work(Way::kHashing).cost);
}

}  // namespace
}  // namespace hashlife::testing
