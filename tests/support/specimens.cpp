#include "tests/support/specimens.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include "engine/step/way/axis.h"

namespace hashlife::testing {

Cells glider() { return picture(".O. ..O OOO"); }

Cells fleet(std::mt19937_64& random, int spacing) {
  Cells cells;
  for (int ship = 0; ship < 400; ++ship) {
    // Compilers differ in the order in which they work out arguments.
    const int y = ship / 20 * spacing + below(random, spacing - 7);
    cells.merge(moved(glider(), ship % 20 * spacing + below(random, spacing - 7), y));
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

Cells clocked_machine(std::mt19937_64& random) {
  std::vector<Cells> phases = {picture("..O....O.. OO.OOOO.OO ..O....O..")};
  while (phases.size() < 15) phases.push_back(naive_advance(phases.back(), Rule(), 1));
  constexpr int kSide = 100;
  Cells cells =
      moved(picture("........................O........... ......................O.O........... "
                    "............OO......OO............OO ...........O...O....OO............OO "
                    "OO........O.....O...OO.............. OO........O...O.OO....O.O........... "
                    "..........O.....O.......O........... ...........O...O.................... "
                    "............OO......................"),
            40 * kSide, 40 * kSide);
  for (int i = 0; i < kSide * kSide; ++i) {
    const int x = i % kSide * 36 + below(random, 16);
    const int y = i / kSide * 30 + below(random, 16);
    cells.merge(moved(phases[below(random, 15)], x, y));
  }
  return cells;
}

Cells scattered_gliders(std::mt19937_64& random, int count) {
  Cells cells;
  for (int lane = 0; lane < count; ++lane) {
    const int along = below(random, 100'000);
    const int sign = lane % 2 == 0 ? 1 : -1;
    for (const auto& [x, y] : glider())
      cells.emplace(along + 3000 * lane + sign * x, along + sign * y);
  }
  return cells;
}

std::string turmite_file() {
  // States 0 to 2 are the colours, and 3 + 4 * colour + heading is the ant. Headings go clockwise
  // from north.
  const auto ant = [](int colour, int heading) { return std::to_string(3 + 4 * colour + heading); };
  std::string text =
      "x = 1, y = 1, rule = Ant\nC!\n@RULE "
      "Ant\n@TABLE\nn_states:15\nneighborhood:vonNeumann\nsymmetries:none\n";
  for (const char* name : {"a", "b", "c", "d"}) text += std::string("var ") + name + "={0,1,2}\n";
  for (int colour = 0; colour < 3; ++colour) {
    for (int heading = 0; heading < 4; ++heading) {
      text += ant(colour, heading) + ",a,b,c,d," + std::to_string((colour + 1) % 3) + "\n";
      const int turned = (heading + (colour == 0 ? 1 : 3)) % 4;
      std::array<std::string, 4> around = {"a", "b", "c", "d"};
      around[(turned + 2) % 4] = ant(colour, heading);
      for (int ahead = 0; ahead < 3; ++ahead)
        text += absl::StrCat(ahead, ",", absl::StrJoin(around, ","), ",", ant(ahead, turned), "\n");
    }
  }
  return text;
}

std::string counter_file(std::int64_t wire) {
  // States 0 and 1 are digits, 2 is the wire and 3 its end. The signal is 4 or 5 on a digit that it
  // adds to, 6 on its way back over zeros, 7 and 8 going west and east on the wire, and 9 at its
  // end.
  return absl::StrCat("x = 1, y = 1, rule = Counter\n", wire, R"(BI!
@RULE Counter
@TABLE
n_states:10
neighborhood:oneDimensional
symmetries:none
var a={0,1,2,3}
var b={0,1,2,3}
var west={5,7,9}
var east={4,6,8}
0,a,west,4
1,a,west,5
2,a,west,7
0,east,a,6
2,east,a,8
3,east,a,9
4,a,b,1
5,a,b,0
6,a,b,0
7,a,b,2
8,a,b,2
9,a,b,3
)");
}

}  // namespace hashlife::testing
