#include "engine/analysis/classify.h"

#include <algorithm>
#include <bit>
#include <tuple>

#include "engine/analysis/growth.h"
#include "engine/analysis/objects.h"

namespace hashlife {
namespace {

using Kind = Analysis::Kind;
using Moment = PeriodSearch::Moment;

// In cost units: some seconds, and some tens of seconds for a pattern that does not spread.
constexpr double kEffort = 1 << 25;
constexpr double kPatientEffort = 1 << 28;
// A large soup takes this much for each of its cells to burn out.
constexpr double kEffortPerCell = 32;

constexpr std::int64_t kFirstRound = 16;
constexpr std::int64_t kLastRound = std::int64_t{1} << 52;
// A period search notices a pattern that settles only once its baby steps have come that far, so it
// starts over in every third round.
constexpr std::int64_t kRestartFactor = 64;
constexpr std::int64_t kLongWait = std::int64_t{1} << 16;
// Growth is predicted this far beyond both the time that it took to find and the pattern's size.
constexpr std::int64_t kHorizonFactor = 1024;

BigInt extent_of(const Tree& tree) {
  const Rect box = bounding_box(tree).value_or(Rect());
  return box.width + box.height;
}

// Runs a pattern in rounds that each go four times as far, and after each tries every explanation.
// Times are in ticks from the start, until the answer is finished.
class Classifier {
 public:
  Classifier(Simulator& sim, const Tree& start, const std::optional<BigInt>& limit)
      : sim_(sim),
        start_(start.moved(-start.x(), -start.y())),
        limit_(limit),
        now_{start_},
        ash_(sim, start.store()) {
    // On a bounded grid the place matters.
    if (sim.rule().grid().bounded()) now_.tree = start_ = start;
  }

  Analysis classify() {
    try {
      if (auto found = run_rounds()) return *std::move(found);
    } catch (const Simulator::OutOfEffort&) {
      // How far it came is the answer.
    }
    return {.looked_until = now_.generation};
  }

  [[nodiscard]] std::int64_t reached() const { return now_.generation; }

 private:
  std::optional<Analysis> run_rounds() {
    const double for_size =
        std::min(kEffortPerCell * sim_.population(start_).approximately(), 4 * kPatientEffort);
    const std::int64_t last =
        std::min(limit_.value_or(kLastRound), BigInt(kLastRound)).to_int64().value_or(0);
    bool spreads = false;
    std::optional<Rect> older_box = bounding_box(start_);
    for (std::int64_t round = kFirstRound; now_.generation < last; round *= 4) {
      if (!limit_) sim_.allow((spreads ? kEffort : kPatientEffort) + for_size + spent_on_growth_);
      const Tree earlier = now_.tree;
      if (spreads || age() >= kRestartFactor * std::max(search_start_ - epoch_, std::int64_t{1}))
        search_.reset();
      if (auto found = go_to(std::min(epoch_ + round, last), !spreads)) return found;
      if (now_.tree.empty()) return dies();
      spreads = has_spread(earlier);
      if (sim_.rule().grid().bounded()) continue;
      if (ash_.take_apart(now_.tree, std::max(round / 16, kFirstRound), !spreads))
        return settled_as_ash();
      if (auto found = spreads && sim_.population(now_.tree) > sim_.population(earlier)
                           ? grows(*older_box)
                           : std::nullopt)
        return found;
      older_box = bounding_box(earlier);
      // If no two objects can meet for a long time, that time is passed over, and the rounds start
      // anew. The wait for a shuttle to come back is too short to count.
      if (ash_.calm() > std::max(now_.generation * kRestartFactor, kLongWait)) {
        go_to(*std::min(ash_.calm() + now_.generation, BigInt(last)).to_int64(), false);
        epoch_ = now_.generation;
        round = kFirstRound / 4;
        search_.reset();
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] std::int64_t age() const { return now_.generation - epoch_; }

  // Something far away may keep the box as it was, but then the population tells.
  bool has_spread(const Tree& earlier) {
    const BigInt extent = extent_of(earlier);
    return extent_of(now_.tree) > extent + (extent >> 3) + 8 * sim_.range() ||
           sim_.population(now_.tree) > sim_.population(earlier) * 2;
  }

  // Gives the answer if the whole pattern repeats on the way.
  std::optional<Analysis> go_to(std::int64_t goal, bool searching) {
    if (!searching) {
      now_ = {sim_.advance(now_.tree, goal - now_.generation), goal};
      return std::nullopt;
    }
    while (now_.generation < goal && !now_.tree.empty()) {
      if (!search_) {
        search_.emplace(sim_.search_from(now_.tree));
        search_start_ = now_.generation;
      }
      const auto repeat = search_->step(sim_.advancer());
      now_ = {search_->furthest().tree, search_start_ + search_->furthest().generation};
      if (!repeat || now_.tree.empty()) continue;
      sim_.allow(std::nullopt);
      if (auto found = repeats(repeat->period)) return found;
    }
    return std::nullopt;
  }

  std::optional<Analysis> repeats(std::int64_t multiple) {
    auto motion = sim_.least_period(start_, multiple);
    Moment first = {start_, 0};
    if (!motion) {
      motion = sim_.least_period(now_.tree, multiple);
      if (!motion) return std::nullopt;
      first = first_where([&](const Tree& tree, std::int64_t /*tick*/) {
        return sim_.repeats_after(tree, motion->period).has_value();
      });
    }
    Analysis found = periodic(first, motion->period, motion->move);
    if (!sim_.rule().grid().bounded() && is_quick_to_take_apart(*motion) &&
        ash_.take_apart(first.tree, 2 * motion->period + kFirstRound,
                        motion->move == Displacement())) {
      found.census = census_of(sim_, ash_);
    }
    return found;
  }

  // A large machine is one object, however long that takes to find out.
  bool is_quick_to_take_apart(const Motion& motion) {
    constexpr std::int64_t kMostCellTicks = std::int64_t{1} << 24;
    return sim_.population(now_.tree) * motion.period <= kMostCellTicks;
  }

  Analysis settled_as_ash() {
    sim_.allow(std::nullopt);
    Analysis found = periodic(first_where([&](const Tree& tree, std::int64_t tick) {
                                return same_cells(tree, ash_.before(now_.generation - tick));
                              }),
                              ash_.period(), ash_.move());
    found.census = census_of(sim_, ash_);
    return found;
  }

  // `move` is that of the whole pattern, if it has one.
  Analysis periodic(const Moment& first, const BigInt& period,
                    const std::optional<Displacement>& move) {
    const auto& [tree, tick] = first;
    Analysis found = {
        .kind = Kind::kSettles, .period = period, .population = sim_.population(tree)};
    const bool moves = move && *move != Displacement();
    if (moves) std::tie(found.dx, found.dy) = std::pair(move->dx, move->dy);
    if (tick != 0 || !move) {
      found.settles_at = tick * sim_.tick();
      return found;
    }
    found.kind = moves ? Kind::kSpaceship
                       : (period * sim_.tick() == 1 ? Kind::kStillLife : Kind::kOscillator);
    std::tie(found.dx, found.dy) = std::pair(move->dx, move->dy);
    if (const auto ticks = period.to_int64())
      found.apgcode = canonical_apgcode(sim_, tree, {*ticks, *move});
    return found;
  }

  Analysis dies() {
    sim_.allow(std::nullopt);
    const std::int64_t tick = first_where([](const Tree& tree, std::int64_t /*tick*/) {
                                return tree.empty();
                              }).generation;
    const BigInt generation = tick * sim_.tick();
    const bool sooner = sim_.tick() > 1 && sim_.run(start_, generation - 1).empty();
    return {.kind = Kind::kDies, .settles_at = generation - (sooner ? 1 : 0), .population = 0};
  }

  std::optional<Analysis> grows(const Rect& older_box) {
    // A law of growth that has been seen to break at a later generation would only be found again.
    if (now_.generation < false_rule_until_) return std::nullopt;
    GrowthTest test = {now_.tree, age(),
                       std::max(BigInt(now_.generation), extent_of(start_)) * kHorizonFactor};
    // What grows irregularly for long may still settle, so these tests have an effort of their own.
    const double before = sim_.spent();
    if (!limit_) sim_.allow(before + kEffort - spent_on_growth_);
    std::optional<Analysis> found;
    try {
      found = as_gun(sim_, test, older_box.widened(4 * sim_.range()));
      if (!found) found = as_growth(sim_, test);
    } catch (const Simulator::OutOfEffort&) {
      found.reset();
    }
    false_rule_until_ = now_.generation + test.held_until;
    spent_on_growth_ += sim_.spent() - before;
    if (found) *found->looked_until += now_.generation;
    return found;
  }

  // Finds by bisection the first moment at which a test holds. It must hold now, and stay true once
  // it is.
  Moment first_where(absl::FunctionRef<bool(const Tree&, std::int64_t)> holds) {
    Moment before = {start_, 0};
    Moment after = now_;
    if (holds(start_, 0)) return before;
    while (after.generation - before.generation > 1) {
      const auto step = static_cast<std::int64_t>(
          std::bit_floor(static_cast<std::uint64_t>(after.generation - before.generation - 1)));
      const Moment middle = {sim_.advance(before.tree, step), before.generation + step};
      (holds(middle.tree, middle.generation) ? after : before) = middle;
    }
    return after;
  }

  Simulator& sim_;
  Tree start_;
  std::optional<BigInt> limit_;
  Moment now_;
  std::optional<PeriodSearch> search_;
  std::int64_t search_start_ = 0;
  std::int64_t epoch_ = 0;  // The tick from which the rounds are counted.
  double spent_on_growth_ = 0;
  BigInt false_rule_until_;
  Ash ash_;
};

}  // namespace

Analysis classify(Simulator& sim, const Tree& tree, const BigInt& generation,
                  const std::optional<BigInt>& limit) {
  if (tree.empty()) return {.kind = Kind::kEmpty, .rule = sim.rule().str(), .population = 0};
  Classifier classifier(
      sim, tree,
      limit ? std::optional((*limit - generation + sim.tick() - 1) / sim.tick()) : std::nullopt);
  try {
    Analysis found = classifier.classify();
    found.rule = sim.rule().str();
    if (found.period) found.period = *found.period * sim.tick();
    if (found.settles_at) *found.settles_at += generation;
    if (found.looked_until) found.looked_until = generation + *found.looked_until * sim.tick();
    return found;
  } catch (const Error& error) {
    if (error.failure() != Failure::kTimeout && error.failure() != Failure::kMemory) throw;
    throw Error(error.failure(),
                error.what() + ("; it had looked until generation " +
                                (generation + classifier.reached() * sim.tick()).str()));
  }
}

}  // namespace hashlife
