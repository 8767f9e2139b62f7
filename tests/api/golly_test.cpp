#include <absl/strings/str_cat.h>

#include "engine/api/universe.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace hashlife::testing {
namespace {

TEST_CASE("Soups of several rules end as bgolly's do, cell for cell and in the same place") {
  if (!run_bgolly("")) {
    WARN("skipped: bgolly is not installed");
    return;
  }
  std::mt19937_64 random(9);
  const TempDir folder;
  const Universe universe;
  struct Run {
    std::string rule;
    int generations;
    std::string algorithm = "HashLife";
    int states = 2;
  };
  const std::vector<Run> runs = {{"B3/S23", 1048576},
                                 {"B3/S23", 4097},
                                 {"B36/S23", 2500},
                                 {"B2/S", 150},
                                 {"B368/S245", 9999},
                                 {"B1/S1", 130},
                                 {"B3678/S34678", 777},
                                 {"B3/S012345678", 300},
                                 {"W110", 70},
                                 {"B24/S35H", 70},
                                 {"B13/S024V", 70},
                                 {"B2cei3aejnr4cikqtz5-aky6ak7c/S1e2-in3-ciq4aejrwy5cjq6-cn7e", 30},
                                 {"B2-a32-e/S1c12", 30},
                                 {"B2e2-i3/S23a3", 30},
                                 {"B2-a2a2-c/S33a4-e4", 9},
                                 {"MAPZSQIFKgW5GA0ZsKCBLAu8A", 30},
                                 {"MAPZSQIFKgW5GA0ZsKCBLAu8A/2", 30, "Generations"},
                                 {"MAPbIiEUA", 30},
                                 {"B3/S23:K64*+128,62", 300},
                                 {"B3/S23:K64,62*-62", 300},
                                 {"B3/S23:T,60", 300},
                                 {"B3/S23:T61+7,64", 300},
                                 {"B3/S23:K64,62*+1", 300},
                                 {"B3/S23:C63,60", 300},
                                 {"B3/S23:S61", 300},
                                 {"B36/S23:T0,60", 300},
                                 {"B3/S23:P70,0", 300},
                                 {"345/2/4", 99, "Generations", 4},
                                 {"2-a3/2i34/19:K60*,61", 99, "Generations", 19},
                                 {"WireWorld", 99, "RuleLoader", 4},
                                 {"LifeHistory", 99, "RuleLoader", 7},
                                 {"Codd", 9, "RuleLoader", 8},
                                 {"JvN29", 1, "JvN", 29},
                                 {"Nobili32", 1, "JvN", 32},
                                 {"Hutton32", 1, "JvN", 32},
                                 {"JvN29", 200, "JvN", 29},
                                 {"Nobili32", 200, "JvN", 32},
                                 {"Hutton32", 200, "JvN", 32}};
  for (const auto& [rule, generations, algorithm, states] : runs) {
    CAPTURE(rule, generations);
    // One generation of a large soup meets the rare neighbourhoods too.
    const int side = generations == 1 ? 500 : 60;
    std::string rle = absl::StrCat("x = ", side, ", y = ", side, ", rule = ", rule, "\n");
    for (int cell = 1; cell <= side * side; ++cell) {
      const int state =
          below(random, generations == 1 ? states : 2) == 0 ? -1 : below(random, states - 1);
      if (state >= 24) rle += 'p';
      rle += state < 0 ? '.' : static_cast<char>('A' + state % 24);
      if (cell % side == 0) rle += "$\n";
    }
    const std::string start = folder.write("start.rle", rle + "!\n");
    const std::string end = folder.path("end.mc");
    run_bgolly(absl::StrCat("-a ", algorithm, " -s /usr/share/golly/Rules/ -q -q -m ", generations,
                            " -i ", generations, " -o ", end, " ", start));

    const Pattern ours = universe.load(start).advance(generations);
    // Golly misspells some rules when it saves them, but only the cells are compared.
    const Pattern theirs = universe.load(end);
    CHECK(ours.generation() == theirs.generation());
    CHECK(ours.population() == theirs.population());
    CHECK(ours.bounding_box() == theirs.bounding_box());
    CHECK(ours.digest() == theirs.digest());
  }
}

}  // namespace
}  // namespace hashlife::testing
