// Whatever is read can be stepped, and comes back unchanged from a saved file.
#include <unistd.h>

#include <filesystem>

#include "engine/api/universe.h"
#include "tests/fuzz/fuzz.h"

// Far enough for tiles, streams and period skipping, which must agree with the same in two pieces.
// Most patterns that are not done in a moment never will be, and end in a timeout.
static void run_far(std::string_view text) {
  hashlife::Control control;
  control.set_deadline(hashlife::Control::Clock::now() + std::chrono::milliseconds(100));
  const hashlife::Pattern pattern =
      hashlife::Universe({std::size_t{32} << 20, 1, &control}).parse(text);
  const hashlife::BigInt far = hashlife::BigInt::power(7, 3 + text.size() % 16);
  require(pattern.advance(far) == pattern.advance(101).advance(far - 101));
}

void fuzz(std::string_view text) {
  const hashlife::Universe universe({.memory = std::size_t{32} << 20, .threads = 1});
  const hashlife::Pattern pattern = universe.parse(text);
  const hashlife::Pattern later = pattern.advance(3);
  const bool small = later.population() < 10'000;
  const std::string path =
      std::filesystem::temp_directory_path() / ("hashlife-fuzz-" + std::to_string(getpid()) +
                                                (small && text.size() % 2 == 0 ? ".rle" : ".mc"));
  later.save(path);
  try {
    const hashlife::Pattern saved = universe.load(path);
    std::filesystem::remove(path);
    require(saved.rule() == later.rule() && saved.generation() == later.generation());
    require(saved.bounding_box() == later.bounding_box() && saved.digest() == later.digest());
  } catch (const hashlife::Error& error) {
    require(error.failure() == hashlife::Failure::kMemory);
  }
  run_far(text);
}
