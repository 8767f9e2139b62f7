#include "engine/step/policy/tile_switch.h"

#include <algorithm>
#include <array>
#include <limits>

#include "engine/core/error.h"
#include "engine/step/dense/tile_field.h"

namespace hashlife {
namespace {

// Measured costs.
constexpr double kTileCost = 0.7;      // One pass of one tile.
constexpr double kIdleCost = 0.01;     // Passing over a site that is not due, twice.
constexpr double kRoundCost = 2;       // A round with nothing to do.
constexpr double kNovelCost = 1.2;     // What hashing would spend on a novel window.
constexpr double kConversionCost = 8;  // A site's way from the tree and back.
constexpr double kWarmUpCost = 30;     // What hashing spends on a site before the memo knows it.
constexpr double kSetUpCost = 1000;

constexpr int kLeastGenerations = 4 * TileField::kRoundGenerations;

constexpr std::int64_t kRoundsToSmooth = 32;
constexpr std::int64_t kEndless = std::numeric_limits<std::int64_t>::max();

// Tiles may spend this many conversions, more than a soup takes to burn out, before hashing gets a
// turn whatever the signs say.
constexpr double kFirstTurn = 128;

// In conversions.
constexpr double kLeastStretch = 64;

}  // namespace

void DenseStepping::note_jump(const Work& work, const BigInt& generations) {
  const auto cost = static_cast<double>(work.squares);
  signs_.debt = std::max(signs_.debt - cost, 0.0);
  signs_.chaos = 5 * work.base_cases > 2 * work.squares ? signs_.chaos + cost : 0;
  signs_.hashing_rate = cost / generations.approximately();
  if (signs_.debt == 0 && std::exchange(signs_.yielded, false)) signs_.winning = signs_.chaos > 0;
}

bool DenseStepping::end_turn_of_hashing() {
  if (!std::exchange(signs_.yielded, false)) return false;
  signs_.debt = 0;
  signs_.winning = true;
  return true;
}

// Either hashing has lately spent far more on chaos than a trial costs, or nothing is known yet and
// the pattern is large, with leaves that hardly repeat. The walk ends early on one that is neither.
bool DenseStepping::looks_promising(const Tree& tree, double generations_left) const {
  constexpr double kTrialCostPerLeaf = 6;
  constexpr std::size_t kLeastFresh = 128;
  const bool unknown = !signs_.hashing_rate;
  const double affordable =
      std::min(signs_.chaos / 16, signs_.hashing_rate.value_or(0) * generations_left / 2) -
      kSetUpCost;
  std::array<Id, 1024> recent{};
  std::size_t leaves = 0;
  std::size_t repeats = 0;
  StopCheck stop_check(tree.store().control());
  const bool whole = each_leaf(tree, [&](Id leaf, std::int64_t /*x*/, std::int64_t /*y*/) {
    stop_check.poll();
    ++leaves;
    repeats += std::exchange(recent[leaf * 0x9e3779b1U >> 22], leaf) == leaf ? 1 : 0;
    return unknown ? repeats <= leaves / 4 + 16
                   : static_cast<double>(leaves) * kTrialCostPerLeaf < affordable;
  });
  return whole && (!unknown || leaves >= kLeastFresh);
}

std::optional<DenseStepping::Stretch> DenseStepping::advance(const Tree& tree, const Kernel& kernel,
                                                             const BigInt& limit,
                                                             std::uint64_t gap) {
  if (!kernel.bitwise() || signs_.debt > 0 || limit < kLeastGenerations) return std::nullopt;
  const bool winning = std::exchange(signs_.winning, false);
  if (!winning && signs_.hashing_rate && signs_.chaos < kSetUpCost) return std::nullopt;
  const Tree start = trimmed(tree);
  if (start.level() > TileField::kHighestLevel) return std::nullopt;
  if (!winning && !looks_promising(start, limit.approximately())) return std::nullopt;
  signs_.chaos = 0;
  // In a series, each stretch leaves a whole dead tree behind, and the memo has nothing to lose.
  if (winning) tree.store().shrink();
  const std::int64_t rounds = (limit / TileField::kRoundGenerations).to_int64().value_or(kEndless);
  try {
    return run(start, kernel, rounds, static_cast<double>(gap));
  } catch (const Error& error) {
    // A regular pattern may fit as a tree where its tiles do not; chaos takes more room that way.
    if (error.failure() != Failure::kMemory || signs_.winning) throw;
    signs_.debt = 4 * (signs_.spent + kSetUpCost);
    return std::nullopt;
  }
}

DenseStepping::Stretch DenseStepping::run(const Tree& tree, const Kernel& kernel,
                                          std::int64_t most_rounds, double gap) {
  Store& store = tree.store();
  TileField field = store.with_second_try([&] { return TileField(tree); });
  bool shrunk = false;
  const auto sites = [&] { return static_cast<double>(field.places()); };
  const double conversion = kSetUpCost + sites() * kConversionCost;
  const double turn = std::max(signs_.spent_at_turn, kFirstTurn * conversion);
  signs_.spent += conversion;
  const double spent_at_start = signs_.spent;
  double saved = -conversion;
  double saving_rate = 0;  // For a round, smoothed: a sample of the tiles is noisy.
  std::int64_t rounds = 0;
  for (bool go_on = true;
       go_on && rounds < most_rounds &&
       signs_.spent < spent_at_start + std::max(gap, kLeastStretch * sites() * kConversionCost);) {
    if (field.bytes() > store.budget().available() && !std::exchange(shrunk, true)) store.shrink();
    const TileField::Activity activity = field.advance_round(kernel, *pool_);
    const double cost = static_cast<double>(activity.computed) * kTileCost * kernel.tile_cost() +
                        sites() * kIdleCost + kRoundCost;
    const double saving =
        static_cast<double>(activity.novel) * kNovelCost * (1 + kernel.tile_cost()) / 2 - cost;
    ++rounds;
    ++rounds_;
    signs_.spent += cost;
    saved += saving;
    saving_rate += (saving - saving_rate) / static_cast<double>(std::min(rounds, kRoundsToSmooth));

    const auto rounds_left = static_cast<double>(most_rounds - rounds);
    // The third round is the first that skips all that has settled.
    const bool lost_trial = rounds == 3 && signs_.hashing_rate &&
                            *signs_.hashing_rate * TileField::kRoundGenerations < cost;
    const bool calm =
        rounds >= kRoundsToSmooth && -saving_rate * rounds_left > sites() * kWarmUpCost;
    // A long period looks like chaos here, so hashing gets a turn each time the cost has doubled.
    const double this_turn = signs_.spent - signs_.spent_at_turn;
    const bool turn_over = this_turn > turn && (cost * rounds_left > 4 * this_turn || rounds == 1);
    if (lost_trial || calm || turn_over) {
      go_on = false;
      signs_.debt = 16 * conversion + (turn_over ? this_turn / 4 : 0);
      signs_.spent_at_turn = signs_.spent;
      signs_.yielded = !lost_trial && !calm;
    }
    signs_.winning = go_on && saved > 0;
  }
  cost_ += conversion + signs_.spent - spent_at_start;
  return {store.with_second_try([&] { return field.tree(); }),
          rounds * TileField::kRoundGenerations};
}

}  // namespace hashlife
