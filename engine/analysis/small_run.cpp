#include "engine/analysis/small_run.h"

#include <algorithm>

namespace hashlife {
namespace {

// Beyond these, trees do as well.
constexpr int kHighestSmallLevel = 12;
constexpr std::int64_t kMostSmallCells = 2048;
// It gives up after about ten milliseconds. Hardly any soup lives so long.
constexpr std::size_t kMostTiles = 400'000;
constexpr std::int64_t kMostTicks = 1 << 15;
constexpr std::int64_t kMostGrownCells = 4 * kMostSmallCells;

// Fewer matches than this would often be chance, and taking chaos apart is dear.
constexpr std::int32_t kLeastMatches = 3;
constexpr std::int64_t kSamplesBetweenKept = 8;
constexpr std::int64_t kSamplesBetweenLifts = 3;

}  // namespace

bool SmallRun::suits(Simulator& sim, const Tree& start) {
  constexpr std::size_t kLeastMemory = std::size_t{4} << 20;
  if (!sim.kernel().bitwise() || sim.rule().grid().bounded() ||
      start.level() > kHighestSmallLevel || sim.store().budget().available() < kLeastMemory)
    return false;
  std::int64_t leaves = 0;
  return each_leaf(start, [&](Id /*leaf*/, std::int64_t /*x*/, std::int64_t /*y*/) {
    return ++leaves <= kMostSmallCells / 8;
  });
}

SmallRun::SmallRun(Simulator& sim, const Tree& start, std::int64_t last, std::int64_t kept_from)
    : sim_(&sim),
      start_(start),
      ships_(sim, kSampleTicks),
      last_(std::min(last, kMostTicks)),
      kept_from_(kept_from),
      populations_(sim.store().budget()),
      kept_(sim.store().budget()) {
  constexpr std::size_t kUsualSamples = 128;
  sim.field().load(start);
  populations_.reserve(kUsualSamples);
  populations_.push_back(static_cast<std::int32_t>(ships_.survey(0, false)));
}

std::optional<std::int64_t> SmallRun::until_steady() {
  TileField& field = sim_->field();
  sim_->store().control().check();
  while (tick() + kSampleTicks <= last_ && computed_tiles_ < kMostTiles &&
         populations_.back() <= kMostGrownCells) {
    const std::size_t computed = field.advance(sim_->kernel(), kSampleTicks * sim_->tick());
    computed_tiles_ += computed;
    const bool lifting = std::ssize(populations_) % kSamplesBetweenLifts == 0;
    populations_.push_back(
        static_cast<std::int32_t>(ships_.survey(tick() + kSampleTicks, lifting)));
    if (tick() % (kSamplesBetweenKept * kSampleTicks) == 0 && tick() >= kept_from_)
      kept_.push_back({cells(), tick()});
    const std::optional<std::size_t> lag = computed == 0 ? 1 : steady_lag();
    if (!lag || tick() < quiet_until_) continue;
    quiet_until_ = tick() + next_wait_;
    next_wait_ += next_wait_ / 2;
    return kSampleTicks * static_cast<std::int64_t>(*lag);
  }
  return std::nullopt;
}

// The least number of samples after which the population has lately been repeating.
std::optional<std::size_t> SmallRun::steady_lag() {
  const std::int32_t* const now = &populations_.back();
  const auto lags = static_cast<std::int32_t>(std::min(kMostLag, populations_.size() - 1));
  std::int32_t least = kMostLag;
  for (std::int32_t i = 0; i < lags; ++i) {
    matches_[i] = now[-1 - i] == *now ? matches_[i] + 1 : 0;
    least = std::min<std::int32_t>(least, matches_[i] >= kLeastMatches + i ? i : kMostLag);
  }
  return least == kMostLag ? std::nullopt : std::optional<std::size_t>(least + 1);
}

ListedMoment SmallRun::last_unlike(absl::FunctionRef<std::int64_t(std::int64_t tick)> expected) {
  std::int64_t wanted = tick();
  while (wanted > 0 && populations_[wanted / kSampleTicks] == expected(wanted))
    wanted -= kSampleTicks;
  while (!kept_.empty() && kept_.back().tick > wanted) kept_.pop_back();
  const ListedMoment from =
      kept_.empty() ? ListedMoment{cells_of(start_), 0} : std::move(kept_.back());
  return {sim_->advance(from.cells, wanted - from.tick), wanted};
}

}  // namespace hashlife
