#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "engine/api/universe.h"
#include "engine/jobs/evaluate.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

// Confirms what each file of patterns/ says of itself.
namespace hashlife::testing {
namespace {

constexpr const char* kFolder = HASHLIFE_SOURCE_DIR "/patterns/";

struct Periodic {
  const char* name;
  int period;
  int dx = 0;
  int dy = 0;
};

struct Growing {
  const char* name;
  int period;
  int cells_gained;
};

struct Settling {
  const char* name;
  int lifespan;
  int population;
};

constexpr Periodic kPeriodic[] = {{"block", 1},
                                  {"beehive", 1},
                                  {"loaf", 1},
                                  {"boat", 1},
                                  {"blinker", 2},
                                  {"toad", 2},
                                  {"beacon", 2},
                                  {"pulsar", 3},
                                  {"koks-galaxy", 8},
                                  {"pentadecathlon", 15},
                                  {"queen-bee-shuttle", 30},
                                  {"glider", 4, 1, 1},
                                  {"lightweight-spaceship", 4, -2, 0},
                                  {"loafer", 7, -1, 0},
                                  {"copperhead", 10, 0, -1}};

constexpr Growing kGrowing[] = {{"gosper-glider-gun", 30, 5},
                                {"simkin-glider-gun", 120, 5},
                                {"ten-cell-growth", 144, 16},
                                {"one-row-growth", 144, 32}};

constexpr Settling kSettling[] = {{"r-pentomino", 1103, 116},
                                  {"acorn", 5206, 633},
                                  {"rabbits", 17331, 1744},
                                  {"diehard", 130, 0}};

Pattern classic(const std::string& name) { return Universe().load(kFolder + name + ".rle"); }

// The fewest generations over which the population always gains the same, if at most `longest`.
int growth_period(Pattern pattern, int longest) {
  std::vector<BigInt> populations;
  for (int i = 0; i < 2 * longest; ++i, pattern = pattern.advance(1)) {
    populations.push_back(pattern.population());
  }
  for (int period = 1; period <= longest; ++period) {
    std::set<BigInt> gains;
    for (int i = 0; i < longest; ++i) gains.insert(populations[i + period] - populations[i]);
    if (gains.size() == 1) return period;
  }
  return 0;
}

TEST_CASE("still lifes, oscillators and spaceships first recur after their period") {
  for (const Periodic& claim : kPeriodic) {
    CAPTURE(claim.name);
    const Pattern start = classic(claim.name);
    for (int generation = 1; generation <= claim.period; ++generation) {
      CHECK((start.advance(generation).digest() == start.digest()) == (generation == claim.period));
    }
    Rect box = start.bounding_box().value();
    box.x += claim.dx;
    box.y += claim.dy;
    CHECK(start.advance(claim.period).bounding_box() == box);
  }
}

TEST_CASE("guns and switch engines grow at their rate for ever") {
  const BigInt periods = BigInt::power(10, 20);
  for (const Growing& claim : kGrowing) {
    CAPTURE(claim.name);
    const Pattern mature = classic(claim.name).advance(3000);
    CHECK(growth_period(mature, claim.period) == claim.period);
    CHECK(mature.advance(periods * claim.period).population() ==
          mature.population() + periods * claim.cells_gained);
  }
}

TEST_CASE("methuselahs settle at their lifespan and no sooner") {
  // A multiple of every period in their ash.
  constexpr int kMuchLater = 1'200'000;
  for (const Settling& claim : kSettling) {
    CAPTURE(claim.name);
    const Pattern unsettled = classic(claim.name).advance(claim.lifespan - 1);
    const Pattern settled = unsettled.advance(1);
    CHECK(settled.population() == claim.population);
    CHECK(settled.advance(kMuchLater).population() == claim.population);
    CHECK(unsettled.advance(kMuchLater).population() != unsettled.population());
  }
}

TEST_CASE("the Gosper gun has its published population at 10^30") {
  CHECK(classic("gosper-glider-gun").advance(BigInt::power(10, 30)).population().str() ==
        "166666666666666666666666666713");
}

TEST_CASE("each oscillator of a collection skips its own periods") {
  const std::vector<std::pair<const char*, int>> oscillators = {
      {"xp5_3pmwmp3zx11", 5},
      {"xp7_0g88b5oz1255kk3033zy011", 7},
      {"xp9_0c93wmk13z69bo7421", 9},
      {"xp11_0g842130v1oozra888ab43zx33", 11},
      {"xp13_g88bdggzdlgg5qajozx65", 13},
      {"xp17_xo4o796o8gzc93s254ll6p7oi6zx11x343", 17},
      {"xp46_033y133zzzckgsxsgkczz0cc", 46},
      {"xp124_"
       "y7dby5bdzy4651326u21312u623156zy2gy065157cec75156zy01612ylggoz33y5759aeyc32zxo8a6yq66zyr2c3"
       "4zyb35822e6e22853zy8354mi4df1a1fd4im453zyb56y565",
       124}};
  const Universe universe({.threads = 1});
  // Each stands as it would after that many generations of its own.
  const auto collection = [&](const BigInt& generations) {
    Pattern all = universe.parse("xs4_33").moved(-20, 0);
    for (int x = 0; const auto& [code, period] : oscillators) {
      const Pattern one = universe.parse(code).moved(x, 0);
      all = all.combined(one.advance(generations - generations / period * period),
                         SetOperation::kUnion);
      x += 28;
    }
    return all;
  };
  const BigInt far = BigInt::power(10, 30) + 7;
  const Pattern later = collection(0).advance(far);
  CHECK(later == collection(far));
  CHECK(later.advance(far) == collection(far * 2));
  CHECK(later != collection(0));

  Pattern sampled = collection(0);
  for (int goal = 0; goal < 1000; ++goal) sampled = sampled.advance(1'000'000);
  CHECK(sampled == collection(1'000'000'000));
}

TEST_CASE("every pattern file has a claim here, a name, a discoverer and a description") {
  std::set<std::string> claimed;
  for (const Periodic& claim : kPeriodic) claimed.insert(claim.name);
  for (const Growing& claim : kGrowing) claimed.insert(claim.name);
  for (const Settling& claim : kSettling) claimed.insert(claim.name);
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(kFolder)) {
    CAPTURE(file);
    CHECK(claimed.contains(file.stem()));
    const std::string text = "\n" + read_file(file);
    for (const char* tag : {"\n#N ", "\n#O ", "\n#C "}) CHECK(text.find(tag) != std::string::npos);
  }
}

TEST_CASE("A watcher may load and run other patterns") {
  const Universe universe({.threads = 1});
  const Pattern gun = universe.load(HASHLIFE_SOURCE_DIR "/patterns/gosper-glider-gun.rle");
  int visits = 0;
  const auto visit = [&](const Pattern& /*reached*/) {
    visits += universe.parse("3o!").advance(1001).population() == 3 ? 1 : 0;
  };
  CHECK(gun.advance(1'000'000'000, {visit}).population() == 166666713);
  CHECK(visits > 2);
}

TEST_CASE("A run whose last checkpoint does not fit in memory fails") {
  const TempDir folder;
  std::mt19937_64 random(71);
  std::string rle = "x = 1500, y = 1500\n";
  for (int cell = 1; cell <= 1500 * 1500; ++cell)
    rle += std::string(below(random, 2) == 0 ? "b" : "o") + (cell % 1500 == 0 ? "$" : "");
  const Request request = {.path = folder.write("soup.rle", rle + "!"),
                           .checkpoint_path = folder.path("c.mc")};
  int unwritten = 0;
  for (std::size_t memory = 1 << 20; !std::filesystem::exists(*request.checkpoint_path);
       memory += memory / 4) {
    bool reported = false;
    const auto failure = failure_of([&] {
      evaluate(Universe({memory, 1}), request, [&](const Record&) { reported = true; });
    });
    REQUIRE((failure == Failure::kMemory || std::filesystem::exists(*request.checkpoint_path)));
    unwritten += reported && failure ? 1 : 0;
  }
  CHECK(unwritten > 0);
}

}  // namespace
}  // namespace hashlife::testing
