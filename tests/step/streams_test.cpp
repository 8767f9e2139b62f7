#include <oneapi/tbb/global_control.h>

#include "engine/step/driver.h"
#include "engine/step/policy/stream_switch.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"
#include "tests/support/policies.h"
#include "tests/support/specimens.h"

namespace hashlife::testing {
namespace {

struct Ending {
  std::string summary;
  Work work;
};

Ending after_jump(World& world, const Cells& cells, int generations, Way way,
                  std::size_t threads = 1, const Rule& rule = Rule()) {
  Driver driver(world.store, threads, forced(way));
  const Tree tree = driver.advance(to_tree(world.store, cells), Kernel(rule), generations);
  return {summary(tree), driver.work()};
}

TEST_CASE("Streams that collide, just miss or pass widely end as they do without layers") {
  std::mt19937_64 random(21);
  const std::size_t axis = GENERATE(0, 1, 2, 3);
  int collisions = 0;
  int near_misses = 0;
  for (int aside = -14; aside <= 14; ++aside) {
    CAPTURE(axis, aside);
    World world;
    const Cells cells = two_streams(random, axis, aside, 3);
    const int generations = 4096 + below(random, 2) * below(random, 900);
    const Ending layered = after_jump(world, cells, generations, Way::kStreams);
    CHECK(layered.summary == after_jump(world, cells, generations, Way::kHashing).summary);
    (layered.work.parted > 0 ? near_misses : collisions) += 1;
  }
  CHECK(collisions >= 7);
  CHECK(near_misses >= 7);
}

TEST_CASE("Layers change no cell among obstacles, under threads and a tight cap", "[threads]") {
  const tbb::global_control allow(tbb::global_control::max_allowed_parallelism, 8);
  std::mt19937_64 random(22);
  for (std::size_t axis = 0; axis < kAxes.size(); ++axis) {
    Cells cells;
    for (int lane = 0; lane < 6; ++lane) {
      cells.merge(stream(random, axis, lane % 2 * 2 - 1, 23 * lane, 100));
    }
    cells.merge(stream(random, axis ^ 1, 1, 300, 2));
    cells.merge(moved(picture("OO OO"), 0, 23));
    CAPTURE(axis);
    World roomy;
    World tight(std::size_t{12} << 20, 12288);
    const Ending layered = after_jump(tight, cells, 8192 + 77, Way::kStreams, 8);
    CHECK(layered.summary == after_jump(roomy, cells, 8192 + 77, Way::kHashing).summary);
    CHECK(layered.work.parted > 0);
    CHECK(tight.store.collections() > 0);
  }
}

TEST_CASE("The driver turns layers on while streams pass, and off afterwards") {
  std::mt19937_64 random(23);
  const Cells cells = two_streams(random, 0, 20, 600);
  World world;
  Driver driver(world.store, 1);
  const Tree passed = driver.advance(to_tree(world.store, cells), Kernel(Rule()), 100000);
  const Ending plain = after_jump(world, cells, 100000, Way::kHashing);
  CHECK(summary(passed) == plain.summary);
  CHECK(3 * driver.work().squares < plain.work.squares);

  const auto pattern = [](double /*most_wasted*/) { return std::array{0.0, 0.9, 0.0, 0.02}; };
  policy::StreamSwitch streams;
  CHECK(streams.note_jump({1024, {.cost = 100000}}, pattern));
  CHECK(streams.axes() == AxisSet(0b10));
  CHECK_FALSE(
      streams.note_jump({8192, {.cost = 100000, .layered = 9000, .parted = 3000}}, pattern));
  CHECK(streams.note_jump({8192, {.cost = 100000, .layered = 9000, .parted = 3}}, pattern));
  CHECK(streams.axes().none());
  CHECK_FALSE(streams.note_jump({1024, {.cost = 100000}}, pattern));
}

// A rule with a blinking background that has Life's gliders, and otherwise differs from Life and
// between its two phases.
Rule blinking_rule_with_gliders() {
  const auto life = BlockRule::totalistic(0b1000, 0b1100).lives;
  BlockRule rule;
  for (unsigned block = 0; block <= BlockRule::kFull; ++block) {
    const bool few = std::popcount(block) <= 4;
    rule.lives[block] = few ? !life[block] : life[block ^ BlockRule::kFull] && block % 7 != 0;
  }
  for (int way = 0; way < 8; ++way) {
    Cells glider;
    for (const auto& [x, y] : ship_for(0))
      glider.emplace(way % 2 == 0 ? x : -x, way % 4 < 2 ? y : -y);
    glider = naive_advance(glider, Rule(), way / 4 * 2);
    for (const Cells& phase : {glider, naive_step(glider, Rule())}) {
      for (int centre = 0; centre < 121; ++centre) {
        unsigned block = 0;
        for (int i = 0; i < 9; ++i)
          block = 2 * block + phase.count({centre % 11 - 6 + i % 3, centre / 11 - 6 + i / 3});
        rule.lives[block] = !life[block];
        rule.lives[block ^ BlockRule::kFull] = life[block];
      }
    }
  }
  return Rule({.name = "blinking gliders", .transition = rule});
}

TEST_CASE("Streams part under other two-state rules, and end as they do without layers") {
  std::mt19937_64 random(24);
  for (const Rule& rule : {rule_of("B36/S23"), rule_of("B38/S238"), rule_of("B2n3/S23-q"),
                           blinking_rule_with_gliders()}) {
    std::uint64_t parted = 0;
    for (const int aside : {-11, 0, 3, 6, 8, 20}) {
      CAPTURE(rule.str(), aside);
      World world;
      const Cells cells = two_streams(random, below(random, 2), aside, 2);
      const int generations = 3200 + below(random, 99);
      const Ending layered = after_jump(world, cells, generations, Way::kStreams, 1, rule);
      CHECK(layered.summary ==
            after_jump(world, cells, generations, Way::kHashing, 1, rule).summary);
      parted += layered.work.parted;
    }
    CHECK(parted > 0);
  }
}

TEST_CASE("A result in layers is never taken for a plain one") {
  // The whole of the second jump's square lies within the first's, where its result is a pair.
  const int level = GENERATE(10, 11, 12, 13, 14);
  World world;
  Driver driver(world.store, 1, forced(Way::kStreams));
  const Kernel life{Rule()};
  const Cells glider = ship_for(0);
  const Tree small = to_tree(world.store, glider);

  const BigInt corner = 16 - BigInt::power_of_two(level);
  // Each tree jumps twice, to lean both ways.
  for (const Tree& tree : {reframed(small, corner, corner, 18), small}) {
    for (int lean = 0; lean < 2; ++lean)
      REQUIRE(to_cells(driver.advance(tree, life, 1024), 256, 256) == glider);
  }
}

TEST_CASE("Lanes that were proved from an odd generation are not taken for an even one's") {
  std::mt19937_64 random(25);
  const Kernel even(blinking_rule_with_gliders());
  const Kernel odd = even.after(1);
  World world;
  ThreadPool pool(1);
  Memo memo(world.store);
  Worker worker(memo, pool, 0);

  int differences = 0;
  for (int round = 0; round < 400; ++round) {
    const Tree tree = to_tree(world.store, moved(soup(random, 4, 4, 60), below(random, 3), 14));
    const auto only_ships = [&](LaneCache& cache, const Kernel& kernel) {
      return Lanes(worker, cache, kernel, 0).of(world.store.quad(tree.root()), 5).has_value();
    };
    LaneCache fresh(world.store);
    LaneCache shared(world.store);
    const bool from_even = only_ships(fresh, even);
    differences += only_ships(shared, odd) != from_even ? 1 : 0;
    REQUIRE(only_ships(shared, even) == from_even);
  }
  CHECK(differences > 0);
}

}  // namespace
}  // namespace hashlife::testing
