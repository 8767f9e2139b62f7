// Prints the digest and the work of some small jobs, on one thread. Between them they use every way
// of stepping, so a change that should not alter the stepping leaves expected.txt as it is.
#include <absl/strings/str_format.h>

#include "engine/step/driver.h"
#include "engine/tree/packing.h"
#include "tests/support/fixtures.h"
#include "tests/support/specimens.h"

namespace hashlife::testing {
namespace {

void run(const char* name, const Rule& rule, const Tree& start, const BigInt& generations) {
  Driver driver(start.store(), 1);
  const Tree end = driver.advance(start, Kernel(rule), generations);
  absl::PrintF("%-16s %s", name, driver.counter().digest(end, bounding_box(end)));
  for (std::size_t way = 0; way < kWayCount; ++way)
    absl::PrintF(" %8.0f", driver.work(static_cast<Way>(way)).cost);
  absl::PrintF("\n");
}

void run(const char* name, const char* rule_text, const Cells& cells, const BigInt& generations) {
  World world;
  const Rule rule = rule_of(rule_text);
  run(name, rule, repacked(to_tree(world.store, cells), rule.leaf_level()), generations);
}

Cells both(Cells one, Cells other) {
  one.merge(other);
  return one;
}

void run_all() {
  absl::PrintF(
      "%-16s %-32s  hashing  streams  signals    tiles     rows     flat    probe  periods\n",
      "job", "digest");
  std::mt19937_64 random(1);
  const BigInt far = BigInt::power(10, 30);
  const Cells block = picture("OO OO");
  run("acorn", "B3/S23", picture(".O..... ...O... OO..OOO"), 1'000'000'007);
  run("soup", "B3/S23", soup(random, 300, 300), 100'000);
  run("streams", "B3/S23", two_streams(random, 0, 20, 600), 100'000);
  Cells ships;
  for (int i = 0; i < 16; ++i) ships.merge(moved(fleet(random, 40), i % 4 * 800, i / 4 * 800));
  run("fleet", "B3/S23", ships, far);
  run("fleet and block", "B3/S23", both(ships, moved(block, 90'000, 0)), far);
  run("large ship", "B3/S23", schick_engines(), 12'005);
  run("blinking", "B026/S1", soup(random, 30, 30), 1001);
  run("generations", "345/2/4", soup(random, 20, 20), 200);
  run("crowded torus", "B3/S23:T200,200", moved(soup(random, 200, 200), -100, -100), far);
  run("huge torus", "B3/S23:T100003,99991", glider(), far);
  run("klein bottle", "B3/S23:K4000*,3001", glider(), 100'000);
  run("tube", "B3/S23:T0,64", both(ship_for(2), moved(block, -20, 0)), far);
  run("clocked machine", "B3/S23", clocked_machine(random), 1 << 20);
  run("rule 30", "W30", picture("O"), 3000);
  World world;
  const PatternFile counter = parse(world, counter_file(1001));
  run("counter", counter.rule, counter.cells, 100'000'007);
}

}  // namespace
}  // namespace hashlife::testing

int main() { hashlife::testing::run_all(); }
