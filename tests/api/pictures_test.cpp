#include "engine/jobs/pictures.h"
#include "engine/jobs/plot.h"
#include "tests/support/catch.h"
#include "tests/support/fixtures.h"

namespace hashlife::testing {
namespace {

TEST_CASE("A picture that makes no sense is a usage error") {
  const Universe universe;
  const Pattern row = universe.parse("3o!");
  const std::vector<std::function<void()>> mistakes = {
      [&] { plot(universe, {}, "-"); },
      [&] { draw_frames(row, Generations(), {.most_zoom = 0}, {}); },
      [&] { static_cast<void>(row.draw({})); },
      [&] { static_cast<void>(row.draw({.width = 9, .height = 9, .shrink = 0})); }};
  for (const auto& mistake : mistakes) {
    const auto error = error_of(mistake);
    CHECK((error && error->failure() == Failure::kUsage));
  }
}

TEST_CASE("Encoding a PNG can be interrupted") {
  const Image image = Universe().parse("3o!").draw({.width = 9, .height = 9});
  Control control;
  CHECK(image.png(control).starts_with("\x89PNG"));
  control.cancel();
  const auto error = error_of([&] { static_cast<void>(image.png(control)); });
  CHECK((error && error->failure() == Failure::kCancelled));
}

}  // namespace
}  // namespace hashlife::testing
