#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>

#include "engine/jobs/selection.h"
#include "tests/support/catch.h"
#include "tests/support/specimens.h"

namespace hashlife::testing {
namespace {

Pattern pattern_of(const Universe& universe, const Cells& cells,
                   const std::string& rule = "B3/S23") {
  std::vector<PlacedCell> list;
  for (const auto& [x, y] : cells) list.push_back({x, y});
  return universe.from_list(list, {rule});
}

Cells cells_in(const Pattern& pattern) {
  Cells cells;
  for (const PlacedCell& cell : pattern.cells())
    cells.emplace(*cell.x.to_int64(), *cell.y.to_int64());
  return cells;
}

Cells within(Cells cells, const Rect& rect) {
  std::erase_if(cells, [&](const Cell& cell) {
    return !overlap(rect, {cell.first, cell.second, 1, 1});
  });
  return cells;
}

Pattern classic(const Universe& universe, const std::string& name) {
  return universe.load(HASHLIFE_SOURCE_DIR "/patterns/" + name + ".rle");
}

TEST_CASE("The first generation at which a condition holds is the naive Life's") {
  constexpr int kLast = 160;
  std::mt19937_64 random(16);
  const Universe universe({.threads = 1});
  const BigInt far = BigInt::power(10, 30);
  int met_later = 0;
  for (int round = 0; round < 120; ++round) {
    const std::string rule = std::array{"B3/S23", "B36/S23", "B2/S34H", "B3-j/S23"}[round % 4];
    Cells cells = soup(random, 6, 6);
    cells.merge(moved(glider(), -30 + below(random, 9), -30));
    const Rect region = {below(random, 30) - 22, below(random, 30) - 22, 1 + below(random, 12),
                         1 + below(random, 12)};
    const bool whole = round % 5 == 0;
    const int stride = round % 3 == 0 ? 1 + below(random, 8) : 1;
    const Condition condition =
        Condition::parse(std::array{"population>0", "population=0", "population>4", "population<3",
                                    "population=2"}[below(random, 5)]);
    const auto found = first_where(
        pattern_of(universe, cells, rule).moved(far, -far),
        Generations({absl::StrCat("0..", kLast, ":", stride)}),
        {whole ? std::nullopt
               : std::optional(Rect{region.x + far, region.y - far, region.width, region.height})},
        condition);

    std::optional<BigInt> expected;
    const Rule parsed = rule_of(rule);
    for (int t = 0; t <= kLast && !expected; ++t, cells = naive_step(cells, parsed)) {
      if ((t % stride == 0 || t == kLast) &&
          condition.holds(std::ssize(whole ? cells : within(cells, region))))
        expected = t;
    }
    CAPTURE(round);
    CHECK((found ? std::optional(found->generation()) : std::nullopt) == expected);
    met_later += static_cast<int>(expected > 0);
  }
  CHECK(met_later > 20);
}

std::vector<BigInt> counting(int first, int last) {
  std::vector<BigInt> numbers;
  for (int number = first; number <= last; ++number) numbers.emplace_back(number);
  return numbers;
}

TEST_CASE("The populations of consecutive generations are the naive Life's") {
  std::mt19937_64 random(21);
  const Universe universe({.threads = 1});
  for (const char* text : {"B3/S23", "B36/S23", "B2/S34H", "B3-j/S23", "B1/S1"}) {
    CAPTURE(text);
    const Rule rule = rule_of(text);
    Cells cells = soup(random, 10, 10);
    cells.merge(moved(glider(), -30 + below(random, 9), -30));
    const int first = static_cast<int>(below(random, 9));
    const int last = rule == Rule() ? 700 : 70;
    std::vector<BigInt> generations = counting(first, last);
    std::ranges::shuffle(generations, random);
    const std::vector<BigInt> found = pattern_of(universe, cells, text).populations(generations);

    std::map<BigInt, BigInt> expected;
    for (int t = 0; t <= last; ++t, cells = naive_step(cells, rule))
      expected[t] = std::ssize(cells);
    for (std::size_t i = 0; i < found.size(); ++i) REQUIRE(found[i] == expected[generations[i]]);
  }
}

TEST_CASE("Many populations at once equal those of single steps, for any size, rule and memory") {
  std::mt19937_64 random(22);
  const Universe universe({.threads = 1});
  const Universe cramped({.memory = std::size_t{16} << 20, .threads = 1});
  const Pattern gun = classic(universe, "gosper-glider-gun");
  const std::vector<std::pair<Pattern, int>> runs = {
      {gun, 6000},
      {classic(universe, "diehard"), 300},
      {gun.combined(gun.moved(BigInt::power(10, 30), 0), SetOperation::kUnion), 70},
      {pattern_of(universe, soup(random, 9, 9), "B026/S1").advance(1), 150},
      {pattern_of(universe, soup(random, 7, 7), "B3/S23:T20,14"), 70},
      {pattern_of(universe, soup(random, 9, 9), "/2/3"), 70},
      {pattern_of(cramped, soup(random, 500, 500)), 200}};
  for (auto [now, last] : runs) {
    CAPTURE(now.rule(), last);
    for (const BigInt& population : now.populations(counting(0, last))) {
      REQUIRE(population == now.population());
      now = now.advance(1);
    }
  }
}

TEST_CASE("A condition on the whole population is met late, or never once the pattern settles") {
  const Universe universe({.threads = 1});
  const auto first = [&](const Pattern& start, const char* condition,
                         const char* list = "0..1e30") {
    const auto found = first_where(start, Generations({list}), {}, Condition::parse(condition));
    return found ? std::optional(found->generation()) : std::nullopt;
  };
  // The acorn's population peaks at 1057, in generation 4408.
  const Pattern acorn = classic(universe, "acorn");
  CHECK(first(acorn, "population>1056") == 4408);
  CHECK(!first(acorn, "population>1057"));
  CHECK(!first(acorn, "population>1056", "0..4407,4409..1e30"));
  CHECK(!first(classic(universe, "blinker"), "population>3"));
  CHECK(!first(classic(universe, "pulsar").moved(BigInt::power(10, 30), 0), "population>1057"));
  for (const char* text :
       {"x=7,y=1,rule=B3/S23:T64,64\n7o!", "x=3,y=3,rule=B3/S23:T20,14\nbo$2bo$3o!",
        "x=3,y=1,rule=B3/S23:P64,64\n3o!", "x=2,y=2,rule=23/3/4\n2A$2A!",
        "x=1,y=1,rule=B0/S\no!"}) {
    CAPTURE(text);
    CHECK(!first(universe.parse(text), "population>1000"));
  }
  // A glider has five cells until it reaches the block.
  const Pattern apart =
      pattern_of(universe, glider())
          .combined(classic(universe, "block").moved(5010, 5010), SetOperation::kUnion);
  const auto meeting = first(apart, "population<4");
  CHECK((meeting > 20'000 && meeting < 20'100));
}

TEST_CASE("A region's first change is exact under many states, a blinking background and a grid") {
  std::mt19937_64 random(17);
  const Universe universe({.threads = 1});
  for (const char* rule :
       {"/2/3", "LifeHistory", "B017/S01", "R2,C0,S5-9,B6-8,NM", "B3/S23:T70,60"}) {
    for (int round = 0; round < 6; ++round) {
      const Pattern start = pattern_of(universe, soup(random, 8, 8, 50), rule).advance(round % 2);
      const Rect region = {10 + below(random, 8), below(random, 20) - 8, 1 + below(random, 6), 6};
      std::optional<BigInt> expected;
      Pattern now = start;
      for (int t = 1; t <= 60 && !expected; ++t) {
        const Pattern next = now.advance(1);
        if (next.cropped(region).cells() != now.cropped(region).cells()) expected = t;
        now = next;
      }
      CAPTURE(rule, round);
      CHECK(start.first_change(region, 60) == expected);
    }
  }
}

TEST_CASE("A far arrival, a brief visit and a death are found without visiting each generation") {
  const Universe universe({.threads = 1});
  const Generations ever({"0..1e40"});
  const Condition any = Condition::parse("population>0");
  const BigInt far = BigInt::power(10, 30);
  const Pattern ship = pattern_of(universe, glider());
  const Pattern block = classic(universe, "block");
  // One cell of the glider's lane is alive for a few generations, and a block stands near it.
  const BigInt near_visit = first_where(ship, ever, {Rect{20, 20, 1, 1}}, any)->generation();
  const Pattern beside = ship.combined(block.moved(far + 30, far + 20), SetOperation::kUnion);
  CHECK(first_where(beside, ever, {Rect{far + 20, far + 20, 1, 1}}, any)->generation() ==
        near_visit + far * 4);
  CHECK(!first_where(beside, ever, {Rect{far + 32, far + 20, 5, 2}}, any));

  // This block and the glider destroy each other.
  const auto dies_at = [&](const BigInt& distance) {
    const Pattern both = ship.combined(block.moved(distance, distance), SetOperation::kUnion);
    return first_where(both, ever, {}, Condition::parse("population=0"))->generation();
  };
  Cells cells = moved(picture("OO OO"), 10, 10);
  cells.merge(glider());
  int lifespan = 0;
  for (; !cells.empty() && lifespan < 200; ++lifespan) cells = naive_step(cells, Rule());
  CHECK(dies_at(far + 10) == far * 4 + lifespan);
}

TEST_CASE("The live cells leave out trails and dying cells") {
  const Universe universe({.threads = 1});
  const Pattern plain = classic(universe, "r-pentomino");
  for (const char* rule : {"LifeHistory", "LifeSuper"})
    CHECK(plain.with_rule({rule}).advance(300).live() == plain.advance(300));
  CHECK(universe.parse("x = 0, y = 0, rule = /2/3\n2A$2B!").live().population() == 2);
  CHECK(failure_of(
      [&] { return universe.parse("x = 0, y = 0, rule = /2/3\nB!").with_rule({"Life"}); }));
}

TEST_CASE("Copies are found where a naive search finds them, and replaced") {
  std::mt19937_64 random(18);
  const Universe universe({.threads = 1});
  const Cells boat = picture("OO. O.O .O.");
  const Pattern small = pattern_of(universe, boat);
  std::size_t copies = 0;
  for (int round = 0; round < 12; ++round) {
    Cells cells = soup(random, 90, 90, 2);
    for (int i = 0; i < 25; ++i) cells.merge(moved(boat, below(random, 90), below(random, 90)));
    const int border = round % 3;
    Cells expected;
    Cells after = cells;
    for (const auto& [x, y] : cells) {
      if (within(cells, Rect{x, y, 3, 3}.widened(border)) != moved(boat, x, y)) continue;
      expected.emplace(x, y);
      for (const Cell& cell : moved(boat, x, y)) after.erase(cell);
    }
    for (const auto& [x, y] : expected) after.emplace(x + 1, y + 1);
    const Pattern field = pattern_of(universe, cells);
    Cells found;
    for (const Match& match : field.find(small, {.border = border}))
      found.emplace(*match.box.x.to_int64(), *match.box.y.to_int64());
    CHECK(found == expected);
    CHECK(cells_in(field.replaced(small, pattern_of(universe, {{1, 1}}), {.border = border})) ==
          after);
    copies += found.size();
  }
  CHECK(copies > 100);
}

TEST_CASE("Every orientation and phase is found, with the way to make it") {
  const Universe universe({.threads = 1});
  const Pattern ship = pattern_of(universe, glider());
  Pattern field = pattern_of(universe, {});
  BigInt x = -BigInt::power(10, 25);
  for (const Turn turn : kAllTurns) {
    for (const int phase : {0, 1})
      field =
          field.combined(ship.advance(phase).turned(turn).moved(x += 21, 5), SetOperation::kUnion);
  }
  CHECK(field.find(ship).size() == 1);
  CHECK(field.find(ship, {.turned = true}).size() == 8);
  CHECK(field.find(ship, {.phased = true}).size() == 4);
  const auto matches = field.find(ship, {.turned = true, .phased = true});
  CHECK(matches.size() == 16);
  for (const Match& match : matches)
    CHECK(field.cropped(match.box).digest() ==
          ship.advance(match.phase).turned(match.turn).digest());
  // Replacing works on the distinct squares, so any number of copies costs the same.
  const Pattern gun = classic(universe, "gosper-glider-gun").advance(BigInt::power(10, 20) * 3);
  CHECK(
      gun.replaced(ship, pattern_of(universe, {}), {.turned = true, .phased = true}).population() <=
      36);
}

TEST_CASE("All orientations have one canonical form, and it is one of them") {
  std::mt19937_64 random(19);
  const Universe universe({.threads = 1});
  for (int round = 0; round < 10; ++round) {
    const Pattern pattern = pattern_of(universe, soup(random, 3 + round * 4, 9));
    const Pattern canonical = pattern.canonical();
    int equal = 0;
    for (const Turn turn : kAllTurns) {
      CHECK(pattern.turned(turn).moved(round, -77).canonical() == canonical);
      equal += static_cast<int>(pattern.turned(turn).digest() == canonical.digest());
    }
    CHECK(equal > 0);
  }
}

TEST_CASE("Only the rule's own symmetries make patterns alike") {
  const Universe universe({.threads = 1});
  for (const char* rule : {"B/S1H", "B/S1HHistory"}) {
    const Pattern pair = pattern_of(universe, {{0, 0}, {1, 1}}, rule);
    const Pattern flipped = pair.turned({.mirror_x = true});
    CHECK(pair.canonical() == pair);
    CHECK(flipped.canonical() != pair);
    CHECK(flipped.find(pair, {.turned = true}).empty());
  }
  const Pattern column = pattern_of(universe, {{0, 0}, {0, 1}}, "W110");
  CHECK(column.canonical() == column);
}

TEST_CASE("Objects and copies at the edge of a grid are refused, and others are found") {
  const Universe universe({.threads = 1});
  const Pattern block = classic(universe, "block");
  const Pattern split = pattern_of(universe, {{-5, 0}, {4, 0}, {-5, 1}, {4, 1}}, "Life:T10,10");
  CHECK(failure_of([&] { return split.objects(); }) == Failure::kUsage);
  CHECK(failure_of([&] { return split.find(block); }) == Failure::kUsage);
  CHECK(block.with_rule({"Life:T10,10"}).find(block).size() == 1);
  CHECK(block.with_rule({"Life:P10,0"}).objects().at(0).name == "block");
}

TEST_CASE("Metafying puts a unit cell for each cell") {
  std::mt19937_64 random(20);
  const Universe universe({.threads = 1});
  for (const int pitch : {5, 8, 37}) {
    Cells cells = moved(soup(random, 7, 5), -3, -2);
    cells.merge(Cells{{-3, -2}, {3, 2}});
    // The units overlap their neighbours.
    const std::array units = {soup(random, pitch + 2, pitch), soup(random, pitch, pitch + 1)};
    Cells expected;
    for (std::int64_t y = -3; y <= 3; ++y) {
      for (std::int64_t x = -4; x <= 4; ++x)
        expected.merge(moved(units[cells.count({x, y})], x * pitch, y * pitch));
    }
    CHECK(cells_in(pattern_of(universe, cells)
                       .metafied(pattern_of(universe, units[0]), pattern_of(universe, units[1]),
                                 pitch, 1)) == expected);
  }
}

TEST_CASE("Objects have their place, phase, code and direction") {
  const Universe universe({.threads = 1});
  const Pattern ash = classic(universe, "r-pentomino").advance(BigInt::power(10, 30) + 1);
  std::map<std::string, int> counts;
  BigInt cells;
  for (const Object& object : ash.objects()) {
    ++counts[object.name];
    if (object.name == "glider")
      CHECK(object.direction() ==
            std::string(object.box.y < 0 ? "N" : "S") + (object.box.x < 0 ? "W" : "E"));
    const Pattern alone = ash.cropped(object.box);
    cells += alone.population();
    CHECK(alone.advance(*object.period) == alone.moved(object.dx, object.dy));
    CHECK(universe.parse(object.apgcode).advance(*object.phase).canonical() == alone.canonical());
  }
  CHECK(cells == ash.population());
  CHECK(counts == std::map<std::string, int>{{"block", 8},
                                             {"blinker", 4},
                                             {"beehive", 4},
                                             {"boat", 1},
                                             {"ship", 1},
                                             {"loaf", 1},
                                             {"glider", 6}});
  CHECK(!classic(universe, "r-pentomino").objects().at(0).period);
}

TEST_CASE("An oscillator's heat, rotor and stator are the naive Life's") {
  const Universe universe({.threads = 1});
  for (const char* name : {"beacon", "pulsar", "koks-galaxy", "queen-bee-shuttle", "loafer"}) {
    const Analysis found = classic(universe, name).analyze();
    const auto period = static_cast<double>(*found.period->to_int64());
    Cells cells = cells_in(classic(universe, name));
    Cells ever = cells;
    Cells rotor;
    std::set<std::int64_t> populations;
    double changes = 0;
    for (int t = 0; t < period; ++t) {
      const Cells next = naive_step(cells, Rule());
      Cells changed;
      std::ranges::set_symmetric_difference(cells, next, std::inserter(changed, changed.end()));
      changes += static_cast<double>(changed.size());
      rotor.insert(changed.begin(), changed.end());
      ever.insert(changed.begin(), changed.end());
      populations.insert(std::ssize(cells = next));
    }
    CAPTURE(name);
    CHECK(found.cycle->heat == changes / period);
    CHECK(found.cycle->min_population == *populations.begin());
    CHECK(found.cycle->max_population == *populations.rbegin());
    if (found.kind == Analysis::Kind::kSpaceship) continue;
    CHECK(found.cycle->rotor == std::ssize(rotor));
    CHECK(found.cycle->stator == std::ssize(ever) - std::ssize(rotor));
  }
}

}  // namespace
}  // namespace hashlife::testing
