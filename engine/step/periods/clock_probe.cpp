#include "engine/step/periods/clock_probe.h"

#include <map>
#include <random>

#include "engine/step/way/costs.h"

namespace hashlife {
namespace {

// A window is 8 leaves wide, and the 4x4 in its middle are watched.
constexpr int kLevelsAboveLeaves = 3;
constexpr std::size_t kMostWindows = 64;

// Looks are one base case apart, which hides only factors of two in a period. Their number is even,
// so that the leans of the jumps between them cancel.
constexpr std::size_t kLooks = 32;
// A leaf has come back if so many looks in a row are as the first were.
constexpr std::size_t kMatchingLooks = 3;

// A window where nothing moves says little of where the work goes, so it counts for this part of
// another.
constexpr double kStillVoter = 0.25;

using History = std::array<Leaf, kLooks>;

// Windows that hold cells, each from a random place in a random sample.
std::vector<Tree> windows_from(const Worker& worker, int leaf_level) {
  Store& store = worker.store();
  const int window_level = std::max(leaf_level + kLevelsAboveLeaves, Tree::kMinLevel + 1);
  static_assert(kLeafLevel + kLevelsAboveLeaves <= Recursion::kLargeLevel);
  std::minstd_rand random;  // NOLINT(cert-msc*)
  std::vector<Tree> windows;
  // Interning may collect, which thins the samples out.
  for (std::size_t tries = kMostWindows;
       tries > 0 && !worker.samples(Worker::kLargeSquares).empty(); --tries) {
    const auto samples = worker.samples(Worker::kLargeSquares);
    auto [square, level, weight] = samples[random() % samples.size()];
    if (square.empty()) continue;
    while (level > window_level) {
      const Id child = square.children()[random() % 4];
      if (child == kEmpty) continue;
      square = store.quad(child);
      --level;
    }
    windows.emplace_back(store, store.intern(square), level, 0, 0, leaf_level);
  }
  return windows;
}

// In looks. It is 0 if the leaf does not come back.
unsigned period_of(const History& history) {
  const auto again =
      std::ranges::search(std::span(history).subspan(1), std::span(history).first(kMatchingLooks));
  return again.empty() ? 0 : static_cast<unsigned>(again.data() - history.data());
}

// The periods of the leaves in the window's middle that hold cells and change.
std::vector<unsigned> periods_in(Tree window, absl::FunctionRef<Tree(const Tree&)> advance) {
  const int level = window.level() - 1;
  const int margin = 1 << (level - 1);
  std::map<std::pair<std::int64_t, std::int64_t>, History> histories;
  const Tree first = reframed(window, margin, margin, level);
  for (std::size_t look = 0; look < kLooks; ++look, window = advance(window)) {
    const Tree middle = reframed(window, margin, margin, level);
    // Most windows of stable circuitry stand still, and are not worth the other looks.
    if (look == 2 && middle.root() == first.root()) return {};
    each_leaf(middle, [&](Id leaf, std::int64_t x, std::int64_t y) {
      if (look == 0 || histories.contains({x, y}))
        histories[{x, y}][look] = window.store().leaf(leaf);
      return true;
    });
  }
  std::vector<unsigned> periods;
  periods.reserve(histories.size());
  for (const auto& [place, history] : histories) periods.push_back(period_of(history));
  std::erase(periods, 1U);
  return periods;
}

}  // namespace

ClockGuess guess_clock(Hashing& hashing, const Kernel& kernel,
                       absl::FunctionRef<bool(const ClockGuess&)> go_on) {
  const Order order = {.limit = 1 << kernel.generations_log2(), .clock = hashing.clock()};
  std::map<int, double> votes;
  double voters = 0;
  ClockGuess guess;
  for (const Tree& window :
       windows_from(hashing.recursion().workers().front(), kernel.rule().leaf_level())) {
    const std::vector<unsigned> periods = periods_in(window, [&](const Tree& cells) {
      const Stretch stretch = hashing.advance({cells, kernel, 0}, order);
      guess.cost += stretch.outcome.work.cost + costs::kSmallJump;
      return stretch.tree;
    });
    // The window's one vote is shared among its leaves.
    for (const unsigned period : periods) {
      if (period == 0 || std::has_single_bit(period)) continue;
      const auto clock = static_cast<int>(period >> std::countr_zero(period));
      votes[clock] += 1.0 / static_cast<double>(periods.size());
      if (votes[clock] > votes[guess.clock]) guess.clock = clock;
    }
    voters += periods.empty() ? kStillVoter : 1;
    ++guess.windows;
    guess.share = votes[guess.clock] / voters;
    if (!go_on(guess)) break;
  }
  return guess;
}

}  // namespace hashlife
