#include <bit>
#include <map>

#include "engine/rules/hensel.h"
#include "tests/support/refusal.h"

namespace hashlife::testing {
namespace {

std::bitset<512> lives_of(std::string_view text) {
  return std::get<BlockRule>(rule_of(text).definition().transition).lives;
}

TEST_CASE("Rules are read in any common spelling, and have one canonical form") {
  const std::map<std::string, std::vector<std::string>> spellings = {
      {"B3/S23",
       {"b3s23", "S23/B3", "23/3", "B33/S32", "Life", "Conway's Life", "B3 / S23", "B3/S23:T0"}},
      {"B3678/S34678", {"Day & Night", "DayAndNight"}},
      {"B2/S", {"/2", "B2", "seeds"}},
      {"B2n3/S23-q", {"b2n3_s23-q", "B2-aceik3/S23aceijknry"}},
      {"B2ace/S4-tw", {"B2-ikn/S4zyrqnkjieca"}},
      {"B13/S012V", {"012/13v"}},
      {"B245/S3H", {"b245s3h"}},
      {"345/2/4", {"B2/S345/4", "B2/S345/C4", "B2/S345/G4", "g4b2s345", "Star Wars"}},
      {"2-a/3/9", {"B3/S2-a/C9"}},
      {"34/2/5H", {"B2/S34/5h"}},
      {"MAPA/B+Cw", {"mapA/B+Cz=="}},
      {"MAPA/B+Cw/3", {"MAPA/B+Cw==/3"}},
      {"W110", {"w110"}},
      {"LifeHistory", {"B3/S23History", "lifehistory"}},
      {"B36/S23Super", {"HighLifeSuper"}},
      {"R5,C0,M1,S34..58,B34..45,NM",
       {"5,34,45,34,58", "r5b34t45s34t58", "r5,c2,m1,s34..58,b34..45,nm", "Bosco"}},
      {"R2,C2,S6-9,12,B7-8", {"R2,C0,S12,6-8,9,B7,8,NM"}},
      {"R2,C3,S,B2,N@891891", {}},
      {"B3/S23:T30,30", {"23/3:t30", ":T30+30,30"}},
      {"B3/S23:T30,20-2", {}},
      {"B3/S23:K30,20*", {"Life:K30,20"}},
      {"B3/S23:K30*+1,20", {"Life:K30*-3,20"}},
      {"B3/S23:K31*,20", {"Life:K31*+1,20"}},
      {"B3/S23:S2000000000", {}},
      {"R5,C0,M1,S34..58,B34..45,NM:T10,0", {"Bosco:T3,0"}},
  };
  for (const auto& [canonical, others] : spellings) {
    CHECK(rule_of(canonical).str() == canonical);
    for (const std::string& other : others) CHECK(rule_of(other).str() == canonical);
  }
}

TEST_CASE("A rule that is wrong, or that we lack, is refused by name") {
  const std::map<std::string, std::string> causes = {{"", "unknown"},
                                                     {"23", "unknown"},
                                                     {"B3/B3", "unknown"},
                                                     {"B39/S23", "above 8"},
                                                     {"B3/S25V", "above 4"},
                                                     {"B3/S2-3", "- with no letters"},
                                                     {"B2r/S23", "has 2r"},
                                                     {"B2o/S2m34H", "isotropic hexagonal"},
                                                     {"23/03/4", "empty space"},
                                                     {"23/3/257", "256 states"},
                                                     {"B4/S345L", "triangular"},
                                                     {"M0,8,4,3", "Margolus"},
                                                     {"W31", "even number"},
                                                     {"MAPshort", "86, 22 or 6"},
                                                     {"B03/S23History", "B0 without S8"},
                                                     {"/2/3Super", "cannot take Super"},
                                                     {"LifeInvestigator", "Investigator"},
                                                     {"R501,C0,M1,S1..2,B3..4,NM", "range 501"},
                                                     {"R51,C0,S1,B2,NG", "range 50"},
                                                     {"R1,C0,S1,B2,NW1234", "9 or 18"},
                                                     {"R1,C3,S1,B2,NW111101111,01", "3 states"},
                                                     {"R1,C3,S1,B8,NW111101111,110", "empty space"},
                                                     {"R1,C0,S1,B2,NW111101111L", "triangular"},
                                                     {"R2,C0,S1,B2,NQ", "unknown neighbourhood"},
                                                     {"R2,C3,M1,S1..2,B0..4,NM", "empty space"},
                                                     {"R2,C0,S1,B26", "above 25"},
                                                     {"R2,C0,S1,B2,NL", "triangular"},
                                                     {"R2,C0,S1,B2,N@89", "6 hexadecimal"},
                                                     {"R2,C0,B2", "not of the form"},
                                                     {"Bosco:K50*,50", "plane or a torus"},
                                                     {"Life:X9", "not of a form"},
                                                     {"Life:T2000000001", "limit"},
                                                     {"Life:K0,9", "unbounded side"},
                                                     {"Life:T9+1,9+1", "shift"},
                                                     {"Life:T9+1,0", "shift"},
                                                     {"Life:P9+1,9", "shift"},
                                                     {"Life:T9*,9", "*"},
                                                     {"Life:S9,8", "square"}};
  for (const auto& entry : causes) {
    CAPTURE(entry.first);
    check_fails([&] { rule_of(entry.first); }, entry.second);
    check_fails([&] { rule_of(entry.first); }, "rule \"" + entry.first + "\"");
  }
}

TEST_CASE("Hensel's letters name every arrangement") {
  for (unsigned block = 1; block < BlockRule::kMoore; ++block) {
    if ((block & BlockRule::kCentre) != 0) continue;
    CHECK(hensel::letters(std::popcount(block)).find(hensel::letter_of(block)) !=
          std::string::npos);
  }
  CHECK(hensel::letter_of(0b010'000'010) == 'i');
  CHECK(hensel::letter_of(0b101'101'101) == 'i');
  CHECK(hensel::letter_of(0b011'000'110) == 'z');
}

TEST_CASE("Different notations of one rule give one table") {
  CHECK(lives_of("R1,C0,S2-3,B3") == lives_of("Life"));
  CHECK(lives_of("1,3,3,3,4") == lives_of("Life"));
  CHECK(lives_of("R1,C0,S3-4,B2,NH") == lives_of("B2/S34H"));
  CHECK(lives_of("R1,C0,S0,B1,3,N@5a") == lives_of("B13/S0V"));
  // Each copies its first cell: the northern one, and the north-western.
  for (unsigned block = 0; block < 512; ++block) {
    CHECK(lives_of("MAPAAD//w")[block] == ((block >> 7 & 1) != 0));
    CHECK(lives_of("MAPAAAAAAAAAAD//////////w")[block] == (block / 2 % 2 == 1));
  }
}

}  // namespace
}  // namespace hashlife::testing
