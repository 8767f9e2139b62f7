#include "engine/tree/tree.h"

#include <algorithm>

#include "engine/tree/cell_counter.h"
#include "engine/tree/edit.h"
#include "engine/tree/packing.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace hashlife::testing {
namespace {

std::string digest_of(const Tree& tree) {
  return CellCounter(tree.store()).digest(tree, bounding_box(tree));
}

// The digest's definition, in plain arithmetic.
std::string naive_digest(const Cells& cells, const Cell& corner) {
  const BigInt prime = BigInt::power_of_two(127) - 2721;
  const BigInt x_base = BigInt::parse("31415926535897932384626433832795028841").value();
  const BigInt y_base = BigInt::parse("27182818284590452353602874713526624977").value();
  BigInt sum;
  for (const auto& [x, y] : moved(cells, -corner.first, -corner.second)) {
    sum += BigInt::power(x_base, x) * BigInt::power(y_base, y);
  }
  sum -= sum / prime * prime;
  std::string digits;
  for (int shift = 124; shift >= 0; shift -= 4)
    digits += "0123456789abcdef"[(sum >> shift).low_bits(4)];
  return digits;
}

TEST_CASE("Population, bounds and digest match the cells, wherever they lie") {
  std::mt19937_64 random(2);
  World world;
  for (int round = 0; round < 40; ++round) {
    Cells cells = soup(random, 1 + below(random, 60), 1 + below(random, 60), 1 + below(random, 20));
    cells.emplace(below(random, 70), below(random, 70));
    cells = moved(cells, below(random, 200), below(random, 200));
    const BigInt x = BigInt(below(random, 3) - 1) << below(random, 100);
    const Tree tree = to_tree(world.store, cells, x, -x);

    const auto [top, bottom] = std::ranges::minmax(cells, {}, &Cell::second);
    const Cell corner(cells.begin()->first, top.second);
    REQUIRE(bounding_box(tree) == Rect{x + corner.first, corner.second - x,
                                       cells.rbegin()->first - corner.first + 1,
                                       bottom.second - top.second + 1});
    REQUIRE(CellCounter(world.store).population(tree) == std::ssize(cells));
    REQUIRE(digest_of(tree) == naive_digest(cells, corner));
    REQUIRE(to_cells(trimmed(padded(padded(tree))), x, -x) == cells);
  }
  CHECK_FALSE(bounding_box(Tree(world.store)));
  CHECK(digest_of(Tree(world.store)) == std::string(32, '0'));
}

TEST_CASE("Reframing keeps exactly the cells inside the frame") {
  std::mt19937_64 random(3);
  World world(std::size_t{1} << 20);
  for (int round = 0; round < 200; ++round) {
    const Cells cells = soup(random, 90, 90, 10);
    const int grid = 1 << below(random, 7);
    const int x = (below(random, 300) - 200) / grid * grid;
    const int y = (below(random, 300) - 200) / grid * grid;
    const int level = Tree::kMinLevel + below(random, 5);
    Cells inside = cells;
    std::erase_if(inside, [&](const Cell& cell) {
      return (cell.first - x) >> level != 0 || (cell.second - y) >> level != 0;
    });
    REQUIRE(to_cells(reframed(to_tree(world.store, cells), x, y, level)) == inside);
  }
  CHECK(world.store.collections() > 0);
}

TEST_CASE("Measures cost time in squares, and tell Thue-Morse patterns apart") {
  World world;
  const int top = 300;
  Leaf cell{};
  cell.rows[0] = 1;
  Id even = world.store.intern(cell);
  cell.rows[0] = 2;
  Id odd = world.store.intern(cell);
  for (int level = Tree::kMinLevel; level <= top; ++level) {
    const Id next_even = world.store.intern(Quad{even, odd, odd, even});
    odd = world.store.intern(Quad{odd, even, even, odd});
    even = next_even;
  }
  const Tree first(world.store, even, top, 0, 0);
  const Tree second(world.store, odd, top, 0, 0);
  CHECK(CellCounter(world.store).population(first) == BigInt::power_of_two(2 * (top - kLeafLevel)));
  CHECK(bounding_box(first).value().height == BigInt::power_of_two(top) - 15);
  CHECK(digest_of(first) != digest_of(second));
  CHECK(digest_of(reframed(first, -7, -12345, top + 1)) == digest_of(first));
}

TEST_CASE("A store that is full says so, and stays usable") {
  std::mt19937_64 random(4);
  const bool short_of_ids = GENERATE(false, true);
  World world(std::size_t{short_of_ids ? 64U : 1U} << 20, short_of_ids ? 4096 : kLeafFlag);
  const Cells cells = soup(random, 50, 50);
  const Tree kept = to_tree(world.store, cells);
  const auto error = error_of([&] {
    for (PinnedIds pins(world.store);;) {
      pins.add(world.store.intern(
          std::bit_cast<Leaf>(std::array{random(), random(), random(), random()})));
    }
  });
  CHECK(error.value().failure() == Failure::kMemory);
  CHECK((std::string(error.value().what()).find("numbered") != std::string::npos) == short_of_ids);
  world.store.shrink();
  CHECK(to_cells(kept) == cells);
  CHECK(to_tree(world.store, cells).root() == kept.root());
}

TEST_CASE("Cropping, uniting and turning agree with sets of cells") {
  std::mt19937_64 random(8);
  World world(std::size_t{8} << 20, 2048);
  for (int round = 0; round < 48; ++round) {
    const Cells cells = moved(soup(random, 90, 70), below(random, 99) - 70, below(random, 99) - 70);
    const int leaf_level = kLowestLeafLevel + round % 3;
    const auto tree_of = [&](const Cells& some) {
      return repacked(to_tree(world.store, some), leaf_level);
    };
    const auto cells_in = [](const Tree& tree) { return to_cells(repacked(tree, kLeafLevel)); };

    const Rect rect{below(random, 99) - 60, 16 * below(random, 6) - 48, below(random, 64),
                    below(random, 64)};
    const Turn turn{round % 2 == 0, round % 4 < 2, round % 8 < 4};
    Cells both = moved(soup(random, 20, 20), below(random, 400) - 200, below(random, 40));
    const Tree other = tree_of(both);
    Cells inside;
    Cells images;
    for (const auto& [x, y] : cells) {
      if (overlap(rect, {x, y, 1, 1})) inside.emplace(x, y);
      images.emplace((turn.transpose ? y : x) * (turn.mirror_x ? -1 : 1),
                     (turn.transpose ? x : y) * (turn.mirror_y ? -1 : 1));
      both.emplace(x, y);
    }
    CHECK(cells_in(cropped(tree_of(cells), rect)) == inside);
    CHECK(cells_in(turned(tree_of(cells), turn)) == images);
    CHECK(cells_in(united(tree_of(cells), other)) == both);
  }
  CHECK(world.store.collections() > 0);
}

TEST_CASE("A last checkpoint can count a new pattern after the run was stopped") {
  std::mt19937_64 random(6);
  World world;
  CellCounter counter(world.store);
  const Cells cells = soup(random, 400, 400, 2);
  const Tree tree = to_tree(world.store, cells);
  world.control.cancel();
  CHECK(failure_of([&] { counter.population(tree); }) == Failure::kCancelled);
  world.store.unstoppably([&] { CHECK(counter.population(tree) == std::ssize(cells)); });
}

}  // namespace
}  // namespace hashlife::testing
