#pragma once

#include <array>
#include <optional>

#include "engine/analysis/escaped_ships.h"

namespace hashlife {

// A small pattern at some tick.
struct ListedMoment {
  CellList cells;
  std::int64_t tick = 0;
};

// Runs a small pattern on tiles, and watches its population for a sign that it has settled. It
// proves nothing.
class SmallRun {
 public:
  static bool suits(Simulator& sim, const Tree& start);

  // The square of `start` must begin at (0, 0). It runs to the tick `last` at most. Going back is
  // quick from the tick `kept_from` on.
  SmallRun(Simulator& sim, const Tree& start, std::int64_t last, std::int64_t kept_from);

  // Runs on until the population has been repeating for a while, and returns a bound on the periods
  // that it shows. Nothing if the pattern is not small or short-lived after all.
  std::optional<std::int64_t> until_steady();

  [[nodiscard]] std::int64_t tick() const { return kSampleTicks * (std::ssize(populations_) - 1); }
  [[nodiscard]] CellList cells() const { return ships_.with_field(tick()); }

  // Ends the run, and returns the last sample whose population is not the expected one, or else the
  // start.
  ListedMoment last_unlike(absl::FunctionRef<std::int64_t(std::int64_t tick)> expected);

 private:
  // The population is sampled at a multiple of the commonest periods, and of a round of tiles.
  static constexpr std::int64_t kSampleTicks = 24;
  static constexpr std::size_t kMostLag = 32;

  std::optional<std::size_t> steady_lag();

  Simulator* sim_;
  Tree start_;
  EscapedShips ships_;
  std::int64_t last_;
  std::int64_t kept_from_;
  std::size_t computed_tiles_ = 0;
  Vector<std::int32_t> populations_;
  // For each lag less one, how many samples in a row have equalled the one so many before.
  std::array<std::int32_t, kMostLag> matches_{};
  Vector<ListedMoment> kept_;
  // After a false alarm it waits before it gives another, and longer each time.
  std::int64_t quiet_until_ = 0;
  std::int64_t next_wait_ = 2 * kSampleTicks;
};

}  // namespace hashlife
