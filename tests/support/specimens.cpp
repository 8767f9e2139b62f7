#include "tests/support/specimens.h"

#include "engine/step/way/axis.h"

namespace hashlife::testing {

Cells glider() { return picture(".O. ..O OOO"); }

Cells fleet(std::mt19937_64& random, int spacing) {
  Cells cells;
  for (int ship = 0; ship < 400; ++ship) {
    cells.merge(moved(glider(), ship % 20 * spacing + below(random, spacing - 7),
                      ship / 20 * spacing + below(random, spacing - 7)));
  }
  return cells;
}

Rule random_rule(std::mt19937_64& random) {
  if (below(random, 3) == 0) return {};
  const unsigned birth = 2 * below(random, 256);
  BlockRule block = BlockRule::totalistic(birth, below(random, 512));
  if (below(random, 2) == 0) {
    block.neighbours = std::array{BlockRule::kMoore, BlockRule::kHexagonal,
                                  BlockRule::kVonNeumann}[below(random, 3)];
    for (unsigned cells = 1; cells < block.lives.size(); ++cells) {
      const unsigned seen = cells & (block.neighbours | BlockRule::kCentre);
      block.lives[cells] = seen == cells ? below(random, 3) == 0 : block.lives[seen];
    }
  }
  return Rule({.name = block.lives.to_string(), .transition = block});
}

Cells ship_for(std::size_t axis) {
  Cells cells;
  for (const auto& [x, y] : picture(axis < 2 ? ".O. ..O OOO" : "O..O. ....O O...O .OOOO")) {
    cells.emplace(axis == 3 ? y : x, axis == 3 ? x : (axis == 1 ? -y : y));
  }
  return cells;
}

Cells stream(std::mt19937_64& random, std::size_t axis, int way, int aside, int ships) {
  const Axis& along = kAxes[axis];
  Cells cells;
  for (int behind = 700; ships > 0; --ships, behind += 14 + below(random, 40)) {
    const int dx = axis == 2 ? 0 : aside;
    for (const auto& [x, y] : naive_advance(ship_for(axis), Rule(), below(random, 4))) {
      cells.emplace(way * (x - behind * along.dx) + dx, way * (y - behind * along.dy) + aside - dx);
    }
  }
  return cells;
}

Cells two_streams(std::mt19937_64& random, std::size_t axis, int aside, int ships) {
  Cells cells = stream(random, axis, 1, 0, ships);
  cells.merge(stream(random, axis, -1, aside, ships));
  return cells;
}

Cells schick_engines() {
  const Cells engine = picture(
      ".O..O............... O................... O...O............... OOOO.........OO..... "
      "......OOO.....OO.... ......OO.OO......OOO ......OOO.....OO.... OOOO.........OO..... "
      "O...O............... O................... .O..O...............");
  Cells cells;
  for (int ship = 0; ship < 200; ++ship) cells.merge(moved(engine, 150 * ship, 40 * ship));
  return cells;
}

}  // namespace hashlife::testing
