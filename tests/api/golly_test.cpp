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
  const std::vector<std::pair<std::string, int>> runs = {
      {"B3/S23", 1048576}, {"B3/S23", 4097}, {"B36/S23", 2500},     {"B2/S", 150},
      {"B368/S245", 9999}, {"B1/S1", 130},   {"B3678/S34678", 777}, {"B3/S012345678", 300}};
  for (const auto& [rule, generations] : runs) {
    CAPTURE(rule, generations);
    std::string rle = "x = 60, y = 60, rule = " + rule + "\n";
    for (int cell = 1; cell <= 60 * 60; ++cell) {
      rle += below(random, 2) == 0 ? 'b' : 'o';
      if (cell % 60 == 0) rle += "$\n";
    }
    const std::string start = folder.write("start.rle", rle + "!\n");
    const std::string end = folder.path("end.mc");
    run_bgolly(absl::StrCat("-a HashLife -q -q -m ", generations, " -i ", generations, " -o ", end,
                            " ", start));

    const Pattern ours = universe.load(start).advance(generations);
    const Pattern theirs = universe.load(end);
    CHECK(ours.generation() == theirs.generation());
    CHECK(ours.population() == theirs.population());
    CHECK(ours.bounding_box() == theirs.bounding_box());
    CHECK(ours.digest() == theirs.digest());
  }
}

}  // namespace
}  // namespace hashlife::testing
