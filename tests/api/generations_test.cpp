#include <absl/strings/match.h>

#include <string>
#include <vector>

#include "engine/core/limits.h"
#include "engine/jobs/generations.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace hashlife::testing {
namespace {

using Numbers = std::vector<BigInt>;

Numbers first_twenty(const std::vector<std::string>& lists, const BigInt& own = 0) {
  Numbers numbers;
  Generations::Cursor cursor = Generations(lists).from(own);
  for (auto next = cursor.next(); next && numbers.size() < 20; next = cursor.next()) {
    numbers.push_back(*next);
  }
  return numbers;
}

bool is_refused_with(const std::string& list, const std::string& words) {
  const std::optional<Error> error = error_of([&] { first_twenty({list}); });
  return error && error->failure() == Failure::kUsage && absl::StrContains(error->what(), words);
}

TEST_CASE("a generation is exact in every notation") {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"0", "0"},
      {"010", "10"},
      {"1_000", "1000"},
      {"1e9", "1000000000"},
      {"2.5e9", "2500000000"},
      {"2.50e1", "25"},
      {"1e23", "1" + std::string(23, '0')},
      {"10^100", "1" + std::string(100, '0')},
      {"2^64+5", "18446744073709551621"},
      {"1e3+2^3+1", "1009"},
      {"2^3^2", "512"},
      {"2^20-1", "1048575"},
      {"1+30*1000-2*3", "29995"},
      {"7^0", "1"},
      {"1^99999999999999999999", "1"},
      {"9007199254740993", "9007199254740993"}};
  for (const auto& [typed, meant] : cases) {
    CAPTURE(typed);
    CHECK(first_twenty({typed}) == Numbers{*BigInt::parse(meant)});
  }
}

TEST_CASE("a range reports both its ends") {
  CHECK(first_twenty({"3..6"}) == Numbers{3, 4, 5, 6});
  CHECK(first_twenty({"5..5"}) == Numbers{5});
  CHECK(first_twenty({"0..1e3:500"}) == Numbers{0, 500, 1000});
  CHECK(first_twenty({"0..10:4"}) == Numbers{0, 4, 8, 10});
  CHECK(first_twenty({"1..1e3:x10"}) == Numbers{1, 10, 100, 1000});
  CHECK(first_twenty({"18..30:x1.1"}) == Numbers{18, 19, 20, 22, 24, 26, 28, 30});
  CHECK(first_twenty({"3..20:x2"}) == Numbers{3, 6, 12, 20});
}

TEST_CASE("lists merge into rising order, each generation once") {
  CHECK(first_twenty({"100,0,7", "7"}) == Numbers{0, 7, 100});
  CHECK(first_twenty({"0..6:2,0..6:3", "1..4:x2"}) == Numbers{0, 1, 2, 3, 4, 6});
  CHECK(first_twenty({"1,500"}) == Numbers{1, 500});
}

TEST_CASE("a range is not expanded before it is needed") {
  CHECK(first_twenty({"0..1e100", "5..1e12:2"}).back() == 19);
}

TEST_CASE("a plus counts one item from the pattern's own generation") {
  CHECK(first_twenty({"+256"}, 1000) == Numbers{1256});
  CHECK(first_twenty({"+2^3+1,2000"}, 1000) == Numbers{1009, 2000});
  CHECK(first_twenty({"+0..4:2,1002"}, 1000) == Numbers{1000, 1002, 1004});
  CHECK(first_twenty({"+1..100:x10"}, 1000) == Numbers{1001, 1010, 1100});
  CHECK(first_twenty({}, 1000) == Numbers{1000});
}

TEST_CASE("the span reaches from the lowest generation to the highest") {
  CHECK(Generations({"1e9"}).span() == 0);
  CHECK(Generations({"50,10..20,30"}).span() == 40);
}

TEST_CASE("anything else is refused with the accepted forms") {
  for (const std::string list :
       {"",     "-5",   "1.5",     "1.0",   "1e",     "e9",      "1e-3",     "1e+3",
        "1.e3", ".5e1", "2.55e1",  "2^",    "2^-1",   "1-2",     "2*",       "0x10",
        "_1",   "1_",   "1__0",    " 1",    "1,",     ",1",      "+",        "++1",
        "1+",   "1..",  "..5",     "5..1",  "1...5",  "1..+5",   "1..5:",    "1..5:0",
        "5:1",  "ten",  "1..2..3", "1.5^2", "1..5:x", "1..5:x1", "0..100:x2"}) {
    CAPTURE(list);
    CHECK(is_refused_with(list, "1..1e12:x10"));
  }
}

TEST_CASE("commas between thousands are not taken for a list") {
  CHECK(is_refused_with("1,000,000", "1_000_000"));
  CHECK(is_refused_with("0..1,024:8", "1_000_000"));
  CHECK(first_twenty({"010,01,0100"}) == Numbers{1, 10, 100});
}

TEST_CASE("numbers beyond the limit are refused at once") {
  const std::string digits = std::to_string(limits::kDigits);
  const std::string largest(limits::kDigits, '9');
  CHECK(first_twenty({largest}) == Numbers{*BigInt::parse(largest)});
  for (const std::string& list : std::vector<std::string>{
           largest + "9", largest + "+1", "1e" + digits, "1e999999999", "9^9^9", "2^4294967297"}) {
    CAPTURE(list);
    CHECK(is_refused_with(list, digits + " digits"));
  }
}

}  // namespace
}  // namespace hashlife::testing
