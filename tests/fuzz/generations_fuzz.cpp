// Generations come once each, in rising order.
#include "engine/jobs/generations.h"
#include "tests/fuzz/fuzz.h"

void fuzz(std::string_view text) {
  const hashlife::Generations generations({std::string(text)});
  auto cursor = generations.from(7);
  hashlife::BigInt last = -1;
  for (int i = 0; i < 50; ++i) {
    const auto next = cursor.next();
    if (!next) return;
    require(*next > last);
    last = *next;
  }
}
