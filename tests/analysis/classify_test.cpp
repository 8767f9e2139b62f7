#include <absl/strings/str_cat.h>

#include <filesystem>
#include <map>

#include "engine/analysis/objects.h"
#include "engine/analysis/recurrence.h"
#include "engine/api/universe.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace hashlife::testing {
namespace {

using Kind = Analysis::Kind;
using Counts = std::map<std::string, std::int64_t>;

constexpr const char* kSpaceRake =
    "4o5b2o$o3bo3b2ob2o$o8b4o$bo2bo5b2o2$13bo$3b2o8b2o$2bo2bo9bo$2bo2bo4b5o$2b2ob2o3b4o$"
    "4b2o4bo4$4o$o3bo13bo2bo$o16bo$bo2bo12bo3bo$17b4o!";

Analysis of_classic(const std::string& name) {
  return Universe({.threads = 1}).load(HASHLIFE_SOURCE_DIR "/patterns/" + name + ".rle").analyze();
}

Analysis of_text(const std::string& text, const std::optional<BigInt>& until = std::nullopt) {
  return Universe({.threads = 1}).parse(text).analyze(until);
}

std::string text_of(const Cells& cells, const std::string& rule = "B3/S23") {
  std::string text = "#Life 1.06\n#R " + rule + "\n";
  for (const auto& [x, y] : cells) absl::StrAppend(&text, x, " ", y, "\n");
  return text;
}

Counts counts_of(const Analysis& found) {
  Counts counts;
  for (const auto& object : found.census)
    counts[object.name.empty() ? object.apgcode : object.name] = object.count;
  return counts;
}

// A block far away makes a pattern too large for tiles, and so sends it through the rounds on
// trees.
TEST_CASE("Small patterns get the answers that they get as part of a large one") {
  std::mt19937_64 random(15);
  const Universe universe({.threads = 1});
  for (const std::string rule : {"B3/S23", "B36/S125", "B3-j/S23", "B2/S34H"}) {
    for (int round = 0; round < 12; ++round) {
      const Pattern small = universe.parse(text_of(soup(random, 12, 12), rule));
      const Analysis quick = small.analyze(20000);
      if (quick.kind != Kind::kSettles || quick.census.empty()) continue;
      CAPTURE(rule, round);
      // One of its own objects serves as the block, since the rule may have none.
      const std::string& code = quick.census.front().apgcode;
      if (code.starts_with("xq")) continue;
      const Pattern far = universe.parse(code, {rule}).moved(1'000'000, 400'000);
      if (far.analyze().kind == Kind::kSettles) continue;
      const Analysis slow = small.combined(far, SetOperation::kUnion).analyze();
      Counts expected = counts_of(quick);
      ++expected[quick.census.front().name.empty() ? code : quick.census.front().name];
      CHECK(slow.settles_at == quick.settles_at);
      CHECK(slow.period == quick.period);
      CHECK(counts_of(slow) == expected);
    }
  }
}

TEST_CASE("A soup's population when it settles is the naive Life's, whatever ships have left it") {
  std::mt19937_64 random(16);
  const Universe universe({.threads = 1});
  for (int round = 0; round < 25; ++round) {
    // The gliders come from afar, and some pass by or meet ships that are on their way out.
    Cells cells = soup(random, 10, 10);
    for (int i = 0; i < 3; ++i)
      cells.merge(moved(picture(".O. ..O OOO "), -40 * (i + 1) - below(random, 20), -40 * (i + 1)));
    const Analysis found = universe.parse(text_of(cells)).analyze();
    CAPTURE(round);
    REQUIRE(found.settles_at);
    if (*found.settles_at > 1200) continue;
    const auto generations = static_cast<int>(*found.settles_at->to_int64());
    CHECK(found.population == std::ssize(naive_advance(cells, Rule(), generations)));
  }
}

TEST_CASE("Periodic classics get their period, speed and apgcode") {
  const std::map<std::string, std::tuple<Kind, int, std::string, std::string>> classics = {
      {"loaf", {Kind::kStillLife, 1, "xs7_2596", ""}},
      {"pentadecathlon", {Kind::kOscillator, 15, "xp15_4r4z4r4", ""}},
      {"queen-bee-shuttle", {Kind::kOscillator, 30, "xp30_w33z8kqrqk8zzzw33", ""}},
      {"glider", {Kind::kSpaceship, 4, "xq4_153", "c/4 diagonal"}},
      {"lightweight-spaceship", {Kind::kSpaceship, 4, "xq4_6frc", "c/2 orthogonal"}},
      {"loafer", {Kind::kSpaceship, 7, "xq7_3nw17862z6952", "c/7 orthogonal"}}};
  for (const auto& [name, facts] : classics) {
    CAPTURE(name);
    const Analysis found = of_classic(name);
    CHECK(found.kind == std::get<0>(facts));
    CHECK(found.period == std::get<1>(facts));
    CHECK(found.apgcode == std::get<2>(facts));
    CHECK(found.speed().value_or("") == std::get<3>(facts));
  }
  CHECK(Analysis{.period = 158, .dx = 10, .dy = -46}.speed() == "(23,5)c/79");
  CHECK(Analysis{.period = 270, .dx = 0, .dy = -102}.speed() == "17c/45 orthogonal");
  CHECK(Analysis{.period = 1, .dx = 1, .dy = 0}.speed() == "c orthogonal");
}

TEST_CASE("An apgcode with a common name, or with wide gaps, is canonical") {
  for (const std::string code :
       {"xs12_g8o653z11", "xs14_g88m952z121", "xs8_25ak8", "xs6_39c", "xs14_69bqic", "xs8_35ac",
        "xs9_31ego", "xs8_3pm", "xs10_g8o652z01", "xs6_bd", "xs9_4aar", "xs7_178c", "xs7_25ac",
        "xq4_27dee6", "xq4_27deee6"}) {
    CHECK(of_text(code).apgcode == code);
    CHECK(!common_name(code).empty());
  }
  for (const std::string code : {"xs8_33yzx33", "xp46_330279cx1aad3y833zx4e93x855bc"}) {
    CHECK(of_text(code).apgcode == code);
  }
}

TEST_CASE("Methuselahs settle or die when they are known to, and leave their known ash") {
  CHECK(of_classic("diehard").kind == Kind::kDies);
  CHECK(of_classic("diehard").settles_at == 130);
  const std::map<std::string, std::array<int, 3>> lifespans = {{"r-pentomino", {1103, 116, 6}},
                                                               {"acorn", {5206, 633, 13}}};
  for (const auto& [name, facts] : lifespans) {
    const Analysis found = of_classic(name);
    CHECK(found.kind == Kind::kSettles);
    CHECK(found.settles_at == facts[0]);
    CHECK(found.population == facts[1]);
    CHECK(counts_of(found)["glider"] == facts[2]);
  }
  const Analysis rabbits = of_classic("rabbits");
  CHECK(rabbits.settles_at == 17331);
  CHECK(counts_of(rabbits) == Counts{{"blinker", 136},
                                     {"block", 109},
                                     {"beehive", 65},
                                     {"glider", 40},
                                     {"boat", 18},
                                     {"loaf", 18},
                                     {"ship", 7},
                                     {"tub", 4},
                                     {"pond", 3},
                                     {"toad", 2}});
}

TEST_CASE("Guns and growth get their periods") {
  const Analysis gun = of_classic("gosper-glider-gun");
  CHECK((gun.kind == Kind::kGun && gun.period == 30 && counts_of(gun) == Counts{{"glider", 1}}));
  CHECK(of_classic("simkin-glider-gun").period == 120);
  const Analysis engine = of_classic("ten-cell-growth");
  CHECK((engine.kind == Kind::kGrowth && engine.period == 288 && engine.degree == 1));
  CHECK(of_text("x = 1, y = 1, rule = B1/S01234V\no!", 1024).kind == Kind::kUnknown);
  const Analysis flood = of_text("x = 1, y = 1, rule = B12345678/S012345678\no!");
  CHECK((flood.kind == Kind::kGrowth && flood.period == 1 && flood.degree == 2));
}

TEST_CASE("What else is there counts beside a gun") {
  const Universe universe({.threads = 1});
  const Pattern gun = universe.load(HASHLIFE_SOURCE_DIR "/patterns/gosper-glider-gun.rle");
  const auto beside_gun = [&](const char* text) {
    return universe.parse(text).combined(gun.moved(300, 300), SetOperation::kUnion).analyze();
  };
  // While its glider is between the two pentadecathlons, population and box repeat every 60.
  const Analysis shuttle = beside_gun(
      "bo2bob2obo2bo$2o2bo4bo2b2o$bo2bob2obo2bo191$209bo$210bo$208b3o4$221bo2bob2obo2bo$"
      "220b2o2bo4bo2b2o$221bo2bob2obo2bo!");
  CHECK((shuttle.kind == Kind::kGun && shuttle.period == 1620));
  const Analysis rake = beside_gun(kSpaceRake);
  CHECK((rake.kind == Kind::kGrowth && rake.period == 60));
  const Analysis block = beside_gun("#CXRLE Pos=-1000000000000,0\n2o$2o!");
  CHECK((block.kind == Kind::kGun && block.period == 30));
}

TEST_CASE("Engines are named, with their period, their speed and what they leave") {
  const Analysis puffer = of_classic("ten-cell-growth");
  CHECK((puffer.engine_name() == "puffer" && puffer.engine_period == 288));
  CHECK(puffer.speed() == "c/12 diagonal");
  CHECK(counts_of(puffer) == Counts{{"block", 8}});
  const Analysis rake = of_text(kSpaceRake);
  CHECK((rake.engine_name() == "rake" && rake.engine_period == 20));
  CHECK((rake.speed() == "c/2 orthogonal" && counts_of(rake) == Counts{{"glider", 1}}));
  CHECK(!of_classic("gosper-glider-gun").engine);
}

TEST_CASE("Golly's engines get the figures that their files state") {
  const std::string folder = "/usr/share/golly/Patterns/Life/";
  if (!std::filesystem::exists(folder)) {
    WARN("skipped: Golly's patterns are not installed");
    return;
  }
  const auto of_file = [&](const char* name) { return Universe().load(folder + name).analyze(); };
  const Analysis rake = of_file("Rakes/2c5-engineless-rake-p185.rle");
  CHECK((rake.engine_name() == "rake" && rake.engine_period == 185 && rake.period == 740));
  CHECK(rake.speed() == "2c/5 orthogonal");
  CHECK(of_file("Breeders/breeder.lif").engine_name() == "breeder");
  CHECK(of_file("Methuselahs/ark1.rle").regular_from == 736692);
  const Analysis gun = of_file("Guns/Cordership-gun-p784.rle");
  CHECK((gun.kind == Kind::kGun && gun.engine_period == 784));
  CHECK(of_file("Spaceships/c4-diagonal.rle").census.size() > 10);
}

TEST_CASE("A recurrence foretells a sum of powers") {
  const auto term = [](int number) {
    Residue two(0, 1);
    Residue other(0, 7);
    for (int i = 0; i < number; ++i) {
      two = two + two;
      other = other * Residue(12345, 6789);
    }
    return two - other + Residue(0, number % 3);
  };
  Recurrence recurrence;
  for (int number = 0; !recurrence.confirmed(); ++number) recurrence.add(term(number));
  CHECK(recurrence.order() == 5);
  for (const int number : {0, 4, 11, 1000}) CHECK(recurrence.at(number) == term(number));
}

TEST_CASE("The census tells apart any number of close objects") {
  Cells cells;
  for (int i = 0; i < 400; ++i) cells.merge(moved(picture("OO OO"), i % 20 * 3, i / 20 * 3));
  CHECK(counts_of(of_text(text_of(cells))) == Counts{{"block", 400}});
  CHECK(counts_of(of_text("2b3o2$o5bo$o5bo$o5bo2$2b3o!")) == Counts{{"blinker", 4}});
  CHECK(counts_of(of_classic("pulsar")) == Counts{{"pulsar", 1}});
}

TEST_CASE("A far collision is never taken for an end") {
  const Cells glider = picture(".O. ..O OOO");
  const auto with_block_at = [&](int x, int y) {
    Cells cells = moved(picture("OO OO"), x, y);
    cells.insert(glider.begin(), glider.end());
    return text_of(cells);
  };
  const Analysis miss = of_text(with_block_at(1'000'000, 1'000'020));
  CHECK((miss.kind == Kind::kSettles && miss.settles_at == 0));
  CHECK(of_text(with_block_at(1'000'000, 1'000'000)).settles_at > 3'999'900);
  CHECK(
      of_text("x = 0, y = 0\nbo$2bo$3o249999999998$250000000000b2o$250000000000b2o!").settles_at ==
      999'999'999'990);
  const Analysis early = of_text(with_block_at(1'000'000, 1'000'000), 5000);
  CHECK((early.kind == Kind::kUnknown && early.looked_until >= 5000 && early.looked_until < 6000));

  // A gun whose stream is eaten far away is an oscillator in the end.
  const std::string gun = read_file(HASHLIFE_SOURCE_DIR "/patterns/gosper-glider-gun.rle");
  const Analysis eaten =
      of_text(gun.substr(0, gun.rfind('!')) + "2992$3013b2o$3013bo$3014b3o$3016bo!");
  CHECK((eaten.kind == Kind::kSettles && eaten.period == 30 && eaten.settles_at > 11900));
}

TEST_CASE("Settling agrees with naive Life on random seeds") {
  std::mt19937_64 random(61);
  int settled = 0;
  for (int round = 0; round < 25; ++round) {
    Cells cells = soup(random, 5, 4, 45);
    const std::string rule = round % 3 == 0 ? "B36/S23" : "B3/S23";
    const Analysis found = of_text(text_of(cells, rule), 300);
    CAPTURE(round, found.kind_name());
    if (found.kind != Kind::kSettles && found.kind != Kind::kDies) continue;
    ++settled;
    const int at = static_cast<int>(*found.settles_at->to_int64());
    const Cells before = naive_advance(cells, rule_of(rule), at - 1);
    cells = naive_step(before, rule_of(rule));
    CHECK(found.population == std::ssize(cells));
    if (found.kind == Kind::kDies) {
      CHECK(!before.empty());
      continue;
    }
    const int period = static_cast<int>(*found.period->to_int64());
    CHECK(naive_advance(cells, rule_of(rule), 20 * period).size() == cells.size());
    CHECK(naive_advance(before, rule_of(rule), period) != before);
  }
  CHECK(settled > 10);
}

TEST_CASE("Other rules and grids are analysed too") {
  CHECK(of_text("x = 0, y = 0\n!").kind == Kind::kEmpty);
  CHECK(of_text("#CXRLE Gen=100\n2o!").settles_at == 101);
  const Analysis brain = of_text("x = 2, y = 2, rule = /2/3\n2A$2B!");
  CHECK((brain.speed() == "c orthogonal" && !brain.apgcode && brain.census.empty()));
  const Analysis torus = of_text("x = 3, y = 3, rule = B3/S23:T12,9\nbo$2bo$3o!");
  CHECK((torus.kind == Kind::kOscillator && torus.period == 144));
  CHECK(of_text("x = 3, y = 3, rule = B3/S23:P20,20\nbo$2bo$3o!").population == 4);
  const Analysis blinking = of_text("x = 1, y = 1, rule = B0/S\no!");
  CHECK((blinking.kind == Kind::kOscillator && blinking.period == 2));
}

TEST_CASE("Under History and Super the live cells are classified") {
  const Universe universe({.threads = 1});
  for (const std::string name :
       {"gosper-glider-gun", "glider", "pulsar", "diehard", "r-pentomino"}) {
    const Analysis plain = of_classic(name);
    for (const std::string rule : {"LifeHistory", "LifeSuper"}) {
      const Pattern pattern =
          universe.load(HASHLIFE_SOURCE_DIR "/patterns/" + name + ".rle", {rule});
      // A trail and a mark lie near it, and perhaps a wall where nothing comes.
      const Pattern marked = pattern.painted({{{-9, 0}}}, 2).painted({{{-9, 1}}}, 4);
      for (const Pattern& start : {marked, marked.painted({{{-400, 3}}}, 6)}) {
        CAPTURE(name, rule, start.population());
        const Analysis found = start.analyze();
        CHECK(std::tie(found.kind, found.period, found.dx, found.settles_at, found.population,
                       found.apgcode) == std::tie(plain.kind, plain.period, plain.dx,
                                                  plain.settles_at, plain.population,
                                                  plain.apgcode));
        CHECK(counts_of(found) == counts_of(plain));
        CHECK(found.rule == rule);
      }
    }
  }
}

TEST_CASE("Walls take part in an analysis, and are not counted") {
  const Analysis killed = of_text("x = 0, y = 0, rule = LifeHistory\nF2AF$F2AF!");
  CHECK((killed.kind == Kind::kDies && killed.settles_at == 1));
  // Beside the wall, the label stops the birth that would keep these three cells alive.
  const Analysis late = of_text("x = 0, y = 0, rule = LifeSuper\n3A$.H$.F!");
  CHECK((late.kind == Kind::kDies && late.settles_at == 2));

  const Pattern gun = Universe().load(HASHLIFE_SOURCE_DIR "/tests/cases/history-gun.rle");
  std::vector<std::pair<BigInt, BigInt>> wall;
  for (int x = 30; x < 70; ++x) wall.emplace_back(x, 30);
  const Analysis stopped = gun.painted(wall, 6).advance(300).analyze();
  CHECK((stopped.kind == Kind::kOscillator && stopped.period == 30));
}

TEST_CASE("A hexagonal pattern has the same code and census in all twelve orientations") {
  CHECK(of_text("x = 2, y = 2, rule = B2/S34H\no$bo!").apgcode == "xp2_3");
  std::mt19937_64 random(61);
  for (const char* rule : {"B2/S34H", "B24/S35H", "B3/S234H", "R2,C0,S6-9,B6-7,NH"}) {
    CHECK(rule_of(rule).symmetries().size() == 12);
    for (int round = 0; round < 3; ++round) {
      Cells cells = soup(random, 9, 9, 50);
      const Analysis first = of_text(text_of(cells, rule), 2000);
      for (int turn = 1; turn < 12; ++turn) {
        Cells turned;
        for (const auto& [x, y] : cells) turned.insert(turn == 6 ? Cell(y, x) : Cell(x - y, x));
        const Analysis found = of_text(text_of(cells = turned, rule), 2000);
        CAPTURE(rule, round, turn);
        CHECK(counts_of(found) == counts_of(first));
      }
    }
  }
}

}  // namespace
}  // namespace hashlife::testing
