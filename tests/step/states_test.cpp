#include <absl/strings/str_cat.h>

#include <cmath>

#include "engine/step/driver.h"
#include "engine/tree/cell_counter.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"
#include "tests/support/naive_board.h"

namespace hashlife::testing {
namespace {

constexpr int kBoardLevel = 6;

BlockRule random_block_rule(std::mt19937_64& random, bool totalistic) {
  BlockRule rule = BlockRule::totalistic(random() % 512, random() % 512);
  for (unsigned block = 0; block < rule.lives.size() && !totalistic; ++block) {
    rule.lives[block] = below(random, 5) < 2;
  }
  return rule;
}

template <typename Test>
unsigned block_where(const Board::Around& around, Test test) {
  unsigned block = 0;
  for (int i = 0; i < 9; ++i) block = 2 * block + (test(around(i % 3 - 1, i / 3 - 1)) ? 1 : 0);
  return block;
}

int next_state(const BlockRule& rule, int states, const Board::Around& around) {
  const int own = around(0, 0);
  const bool lives = rule.lives[block_where(
      around, [&](int state) { return rule.history ? state % 2 == 1 : state == 1; })];
  if (!rule.history) return lives && own <= 1 ? 1 : (own == 0 ? 0 : (own + 1) % states);
  if (own == 6) return 6;
  if (own % 2 == 0) return lives ? (own == 4 ? 3 : 1) : own;
  const bool killed = block_where(around, [](int state) { return state == 6; }) != 0;
  return lives && !killed ? own : (own == 1 ? 2 : 4);
}

TEST_CASE("Generations and History agree with the naive board on every target") {
  for (const VectorTarget& target : vector_targets()) {
    std::mt19937_64 random(31);
    World world(std::size_t{2} << 20, 2048);
    Driver driver(world.store, 1);
    for (const int states : {3, 4, 7, 7, 16, 17, 256}) {
      CAPTURE(target.name, states);
      BlockRule block = random_block_rule(random, states % 2 == 0);
      block.lives[0] = false;
      block.history = states == 7;
      const Rule rule({.name = block.lives.to_string(), .states = states, .transition = block});
      Board board(kBoardLevel);
      board.scatter(random, 14, states);
      Tree tree = board.tree(world.store, rule.leaf_level());
      for (const int step : {1, 2, 3, 8, 11}) {
        for (int i = 0; i < step; ++i) {
          board.step([&](const auto& around) { return next_state(block, states, around); });
        }
        tree = driver.advance(tree, Kernel(rule, target), step);
        REQUIRE(Board(tree, kBoardLevel) == board);
      }
    }
  }
}

TEST_CASE("Super has History's first states, and the same live cells in all the rest") {
  std::mt19937_64 random(34);
  World world;
  Driver driver(world.store, 1);
  for (const std::string base : {"B3/S23", "B2i3/S2-a34q", "B2/S34H"}) {
    const auto later = [&](Board board, const std::string& suffix) {
      const Rule rule = rule_of(base + suffix);
      return Board(driver.advance(board.tree(world.store, rule.leaf_level()), Kernel(rule), 21),
                   kBoardLevel);
    };
    Board board(kBoardLevel);
    board.scatter(random, 20, 7);
    CHECK(later(board, "Super") == later(board, "History"));

    board.scatter(random, 20, 26);
    board.step([](const auto& around) { return around(0, 0) == 6 ? 0 : around(0, 0); });
    const auto live = [](Board states) {
      states.step([](const auto& around) { return around(0, 0) % 2; });
      return states;
    };
    CHECK(live(later(board, "Super")) == later(live(board), ""));
  }
}

TEST_CASE("Super's states leave the trails and change the labels that they should") {
  World world;
  Driver driver(world.store, 1);
  const auto states_after = [&](const std::string& rle, int generations) {
    const PatternFile file = parse(world, "#CXRLE Pos=9,9\nx=0,y=0,rule=LifeSuper\n" + rle + "!");
    Board board(driver.advance(file.cells, Kernel(file.rule), generations), kBoardLevel);
    std::set<int> states;
    for (int i = 0; i < 64 * 64; ++i) states.insert(board.at(i % 64, i / 64));
    return states;
  };
  CHECK(states_after(".I$2.I$3I", 9) == std::set{0, 9, 10});
  CHECK(states_after(".K$2.K$3K", 9) == std::set{0, 11, 12});
  CHECK(states_after(".pA$2.pA$3pA", 9) == std::set{0, 25});
  CHECK(states_after(".O$2.Q$3S", 40) == std::set{0, 13});
  CHECK(states_after(".I$2.K$3K", 40).contains(1));
  // A ship with no trail crosses a line of 4, and one with a trail a line of 8.
  CHECK(states_after(".O$2.O$3O3$30D", 60) == std::set{0, 1, 2, 4});
  CHECK(states_after(".A$2.A$3A3$30H", 60) == std::set{0, 2, 8, 13});
  CHECK(states_after("N3P", 2) == std::set{0, 14, 16});
  CHECK(states_after("N3P", 4) == std::set{0});
  CHECK(states_after("RV", 1) == std::set{0, 22});
  CHECK(states_after("MX", 1) == std::set{0, 18});
}

struct WideSpelling {
  int range;
  int states;
  char shape;
  std::array<int, 4> counts;  // Survival, then birth; the centre is counted.

  [[nodiscard]] int next(const Board::Around& around) const {
    int count = 0;
    for (int dy = -range; dy <= range; ++dy) {
      for (int dx = -range; dx <= range; ++dx) {
        const double distance =
            shape == 'N' ? std::abs(dx) + std::abs(dy) : (shape == 'C' ? std::hypot(dx, dy) : 0);
        const bool seen = shape == 'X' ? dx * dx == dy * dy : distance < range + 0.5;
        count += seen && around(dx, dy) == 1 ? 1 : 0;
      }
    }
    const int own = around(0, 0);
    if (own == 0) return count >= counts[2] && count <= counts[3] ? 1 : 0;
    return own == 1 && count >= counts[0] && count <= counts[1] ? 1 : (own + 1) % states;
  }
};

TEST_CASE("Larger than Life agrees with the naive board on every target") {
  const WideSpelling spelling = GENERATE(
      WideSpelling{1, 4, 'N', {1, 3, 1, 2}}, WideSpelling{2, 2, 'X', {2, 4, 2, 3}},
      WideSpelling{5, 2, 'M', {34, 58, 34, 45}}, WideSpelling{3, 30, 'C', {2, 9, 7, 9}},
      WideSpelling{9, 3, 'N', {3, 70, 30, 60}}, WideSpelling{16, 2, 'M', {100, 230, 170, 250}},
      WideSpelling{2, 2, 'M', {3, 11, 0, 9}}, WideSpelling{9, 2, 'N', {120, 181, 0, 130}});
  const auto [least_s, most_s, least_b, most_b] = spelling.counts;
  const Rule rule = rule_of(absl::StrCat("R", spelling.range, ",C", spelling.states, ",M1,S",
                                         least_s, "..", most_s, ",B", least_b, "..", most_b, ",N",
                                         std::string(1, spelling.shape)));
  CAPTURE(rule.str());
  std::mt19937_64 random(35);
  Board start(kBoardLevel + 1);
  start.scatter(random, 23, spelling.states, 45);
  start.at(40, 41) = 1;

  // The board holds the cells that differ from the background.
  const int generations = std::min(40 / spelling.range, 7);
  Board expected = start;
  int background =
      spelling.next([](int, int) { return 0; }) * spelling.next([](int, int) { return 1; }) == 1;
  for (int i = 0; i < generations; ++i) {
    const int now = std::exchange(background, spelling.next([&](int, int) { return background; }));
    expected.step([&](const auto& around) {
      return spelling.next([&](int dx, int dy) { return around(dx, dy) ^ now; }) ^ background;
    });
  }
  CHECK(expected != Board(kBoardLevel + 1));
  for (const VectorTarget& target : vector_targets()) {
    World world(std::size_t{4} << 20, 2048);
    Driver driver(world.store, 1);
    const Kernel kernel(rule, target);
    const Tree first = driver.advance(start.tree(world.store, rule.leaf_level()), kernel, 1);
    CHECK(Board(driver.advance(first, kernel.after(1), generations - 1), kBoardLevel + 1) ==
          expected);
  }
}

TEST_CASE("Under B0 a tree holds the cells that differ from the background") {
  std::mt19937_64 random(32);
  World world;
  Driver driver(world.store, 1);
  for (int round = 0; round < 8; ++round) {
    CAPTURE(round);
    BlockRule block = random_block_rule(random, round % 2 == 0);
    block.lives[0] = true;
    const bool always_live = block.lives[511] = round % 4 < 2;
    const Kernel kernel(Rule({.name = block.lives.to_string(), .transition = block}));
    int generation = round / 4;
    const auto background = [&] { return always_live ? 1 : generation % 2; };
    Board differs(kBoardLevel + 1);
    differs.scatter(random, 30, 2);
    Tree tree = differs.tree(world.store, kLeafLevel);
    for (const int step : {1, 2, 3, 33, 8}) {
      tree = driver.advance(tree, kernel.after(generation), step);
      for (int i = 0; i < step; ++i) {
        const int now = background();
        ++generation;
        differs.step([&](const auto& around) {
          return static_cast<int>(
                     block.lives[block_where(around, [&](int state) { return state != now; })]) ^
                 background();
        });
      }
      REQUIRE(Board(tree, kBoardLevel + 1) == differs);
    }
  }
}

TEST_CASE("Population, box and digest do not depend on how states are packed") {
  std::mt19937_64 random(33);
  World world;
  CellCounter counter(world.store);
  for (const int states : {2, 16, 256}) {
    Board board(kBoardLevel);
    board.scatter(random, 21, states);
    board.at(3, 50) = board.at(61, 9) = states - 1;
    int population = 0;
    for (int i = 0; i < 64 * 64; ++i) population += board.at(i % 64, i / 64) != 0 ? 1 : 0;
    const Tree widest = board.tree(world.store, kLowestLeafLevel);
    for (int level = kLowestLeafLevel; level <= leaf_level_for(states); ++level) {
      const Tree tree = reframed(repacked(widest, level), -5, -7, 8);
      CHECK(Board(tree, kBoardLevel) == board);
      CHECK(counter.population(tree) == population);
      CHECK(bounding_box(tree) == Rect{3, 9, 59, 42});
      CHECK(summary(tree) == summary(widest));
    }
  }
  // The digest of a lone cell is its state.
  Board lone(kBoardLevel);
  lone.at(13, 22) = 0xb7;
  CHECK(summary(lone.tree(world.store, kLowestLeafLevel)).ends_with("0000000000000000b7"));
}

}  // namespace
}  // namespace hashlife::testing
