#include <absl/strings/str_cat.h>

#include "engine/step/driver.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"
#include "tests/support/naive_board.h"
#include "tests/support/policies.h"

// Larger than Life at long range, and with weights.
namespace hashlife::testing {
namespace {

struct Weighted {
  int range;
  int states;
  std::string shape;
  std::function<int(int dx, int dy)> weight;
  std::array<int, 4> counts;  // Survival, then birth.
  std::vector<int> values = {0, 1};
  int live_bonus = 0;

  [[nodiscard]] Rule rule(const std::string& grid = "") const {
    return rule_of(absl::StrCat("R", range, ",C", states, ",M1,S", counts[0], "..", counts[1], ",B",
                                counts[2], "..", counts[3], ",N", shape, grid));
  }

  // Each cell adds its weight to all that see it, which is quicker than asking around each cell.
  void step(Board& board, bool on_torus) const {
    const int side = board.side();
    std::vector<int> sums(static_cast<std::size_t>(side) * side);
    for (int i = 0; i < side * side; ++i) {
      const std::size_t state = board.at(i % side, i / side);
      const int value = state < values.size() ? values[state] : 0;
      for (int dy = -range; dy <= range && value != 0; ++dy) {
        for (int dx = -range; dx <= range; ++dx) {
          const int x = i % side - dx;
          const int y = i / side - dy;
          if (on_torus || (std::min(x, y) >= 0 && std::max(x, y) < side))
            sums[(y & (side - 1)) * side + (x & (side - 1))] += value * weight(dx, dy);
        }
      }
    }
    for (int i = 0; i < side * side; ++i) {
      std::uint8_t& cell = board.at(i % side, i / side);
      const bool lives = cell == 0 ? sums[i] >= counts[2] && sums[i] <= counts[3]
                                   : cell == 1 && sums[i] + live_bonus >= counts[0] &&
                                         sums[i] + live_bonus <= counts[1];
      cell = lives ? 1 : (cell == 0 ? 0 : (cell + 1) % states);
    }
  }
};

std::vector<Weighted> weighted_rules(std::mt19937_64& random) {
  std::vector<int> weights;
  std::string digits;
  for (int i = 0; i < 25; ++i) {
    weights.push_back(below(random, 11) - 3);
    digits += "0123456789abcdef"[weights.back() < 0 ? 8 - weights.back() : weights.back()];
  }
  const auto listed = [weights](int dx, int dy) { return weights[(dy + 2) * 5 + dx + 2]; };
  return {{17, 2, "M", [](int, int) { return 1; }, {100, 300, 150, 190}},
          {20,
           3,
           "N",
           [](int x, int y) { return std::abs(x) + std::abs(y) <= 20; },
           {60, 200, 130, 170}},
          {18, 20, "C", [](int x, int y) { return x * x + y * y <= 18 * 19; }, {60, 190, 110, 150}},
          {19, 2, "H", [](int x, int y) { return std::abs(x - y) <= 19; }, {100, 300, 150, 170}},
          {17, 2, "D", [](int x, int y) { return (x + y) % 2 == 0; }, {50, 150, 80, 90}},
          {33,
           2,
           "3",
           [](int x, int y) { return (x == y && x >= 0) || (x * y == 0 && x + y < 0); },
           {5, 20, 14, 17}},
          {4,
           2,
           "G",
           [](int x, int y) { return (5 - std::abs(x)) * (5 - std::abs(y)); },
           {150, 300, 200, 260},
           {0, 1},
           1},
          {2, 2, "W" + digits, listed, {9, 25, 14, 22}},
          {2, 4, "W" + digits + ",0213", listed, {20, 50, 25, 45}, {0, 2, 1, 3}},
          {1,
           3,
           "W121202121,012",
           [](int x, int y) { return x * y != 0 ? 1 : (x + y != 0 ? 2 : 0); },
           {3, 9, 5, 7},
           {0, 1, 2}}};
}

TEST_CASE("Long ranges and weights agree with a naive count, in every way of stepping") {
  constexpr int kLevel = 8;
  constexpr int kGenerations = 3;
  std::mt19937_64 random(18);
  for (const Weighted& weighted : weighted_rules(random)) {
    for (const bool on_torus : {false, true}) {
      const int level = on_torus ? kLevel - 1 : kLevel;
      const int half = 1 << (level - 1);
      const Rule rule = weighted.rule(on_torus ? ":T128" : "");
      CAPTURE(rule.str());
      Board start(level);
      start.scatter(random, 30, weighted.states, 30);
      Board expected = start;
      for (int i = 0; i < kGenerations; ++i) weighted.step(expected, on_torus);
      CHECK(expected != Board(level));
      World usual;
      const Tree first = start.tree(usual.store, rule.leaf_level()).moved(-half, -half);
      CHECK(
          Board(Driver(usual.store, 1).advance(first, Kernel(rule), kGenerations).moved(half, half),
                level) == expected);
      for (const VectorTarget& target : vector_targets()) {
        for (const Way way : {Way::kHashing, on_torus ? Way::kFlatGrid : Way::kTiles}) {
          World world;
          const Tree tree = start.tree(world.store, rule.leaf_level()).moved(-half, -half);
          const Tree later =
              Driver(world.store, 1, forced(way)).advance(tree, Kernel(rule, target), kGenerations);
          CHECK(Board(later.moved(half, half), level) == expected);
        }
      }
    }
  }
}

TEST_CASE(
    "At long range a blinking background and a wide pattern step alike in boxes and in squares") {
  std::mt19937_64 random(19);
  for (const char* text : {"R17,C0,M1,S100..400,B0..90,NM", "R17,C0,M1,S1100..1225,B0..1000,NM",
                           "R17,C0,M1,S200..420,B180..300,NM"}) {
    const Kernel kernel(rule_of(text));
    World world;
    // It is wider than one strip of the running sums.
    const Tree tree = to_tree(world.store, soup(random, 2200, 20, 45));
    const Tree boxed = Driver(world.store, 1, forced(Way::kTiles)).advance(tree, kernel, 5);
    CAPTURE(text);
    CHECK(!boxed.empty());
    CHECK(summary(boxed) ==
          summary(Driver(world.store, 2, forced(Way::kHashing)).advance(tree, kernel, 5)));
  }
}

}  // namespace
}  // namespace hashlife::testing
