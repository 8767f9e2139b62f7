#include "engine/analysis/classify.h"

#include <algorithm>
#include <bit>
#include <tuple>

#include "engine/analysis/cycle.h"
#include "engine/analysis/engines.h"
#include "engine/analysis/objects.h"
#include "engine/analysis/small_run.h"

namespace hashlife {
namespace {

using Kind = Analysis::Kind;
using Moment = PeriodSearch::Moment;

// In cost units: some seconds, and some tens of seconds for a pattern that does not spread.
constexpr double kEffort = 1 << 25;
constexpr double kPatientEffort = 1 << 28;
constexpr double kGrowthEffort = 1 << 26;
// After a round that costs less, a test for growth is always worth its time.
constexpr double kDearRound = 1 << 20;
// A large soup takes this much for each of its cells to burn out.
constexpr double kEffortPerCell = 32;

constexpr std::int64_t kFirstRound = 16;
constexpr std::int64_t kLastRound = std::int64_t{1} << 52;
// A period search notices a pattern that settles only once its baby steps have come that far, so it
// starts over in every third round.
constexpr std::int64_t kRestartFactor = 64;
constexpr std::int64_t kLongWait = std::int64_t{1} << 16;
constexpr std::int64_t kQuickToTakeApart = 4096;  // In cells.
// Growth is predicted this far beyond both the time that it took to find and the pattern's size.
constexpr std::int64_t kHorizonFactor = 1024;

BigInt extent_of(const Tree& tree) {
  const Rect box = bounding_box(tree).value_or(Rect());
  return box.width + box.height;
}

// Finds by bisection the first tick at which a test holds, and the cells then. It holds at `last`,
// and must stay true once it is. Cells are a Tree or a CellList.
template <typename Cells, typename Test>
std::pair<Cells, std::int64_t> first_where(Simulator& sim, Cells before, std::int64_t from,
                                           Cells after, std::int64_t last, Test holds) {
  if (holds(before, from)) return {before, from};
  while (last - from > 1) {
    const std::int64_t middle =
        from +
        static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(last - from - 1)));
    Cells cells = sim.advance(before, middle - from);
    const bool held = holds(cells, middle);
    (held ? after : before) = std::move(cells);
    (held ? last : from) = middle;
  }
  return {after, last};
}

// A small pattern first gets a short run on tiles, which is all that most need. Otherwise it runs
// in rounds that each go four times as far, and after each tries every explanation.
// Times are in ticks from the start, until the answer is finished.
class Classifier {
 public:
  Classifier(Simulator& sim, const Tree& start, const std::optional<BigInt>& limit,
             const Inquiry& inquiry)
      : sim_(sim),
        start_(start.moved(-start.x(), -start.y())),
        limit_(limit),
        last_(std::min(limit.value_or(kLastRound), BigInt(kLastRound)).to_int64().value_or(0)),
        inquiry_(inquiry),
        now_{start_},
        ash_(sim) {
    // On a bounded grid the place matters.
    if (sim.rule().grid().bounded()) now_.tree = start_ = start;
  }

  Analysis classify() {
    try {
      if (auto found = run_small()) return *std::move(found);
      if (auto found = run_rounds()) return *std::move(found);
    } catch (const Simulator::OutOfEffort&) {
      // How far it came is the answer.
    }
    return {.looked_until = now_.generation};
  }

  [[nodiscard]] std::int64_t reached() const { return now_.generation; }

 private:
  std::optional<Analysis> run_small() {
    if (!SmallRun::suits(sim_, start_)) return std::nullopt;
    const std::int64_t timed_from = inquiry_.least_timed_lifespan / sim_.tick();
    SmallRun run(sim_, start_, last_, timed_from);
    while (const auto scale = run.until_steady()) {
      CellList cells = run.cells();
      if (!ash_.take_apart(cells, *scale)) continue;
      const std::int64_t now = run.tick();
      if (now < timed_from)
        return Analysis{.kind = Kind::kSettles, .census = census_of(sim_, ash_.groups())};
      const auto expected = [&](std::int64_t tick) { return ash_.population_before(now - tick); };
      auto [earlier, from] = run.last_unlike(expected);
      const auto [first, tick] = first_where(sim_, std::move(earlier), from, std::move(cells), now,
                                             [&](const CellList& some, std::int64_t at) {
                                               return std::ssize(some) == expected(at) &&
                                                      some == ash_.listed_before(now - at);
                                             });
      return first.empty() ? died_at(tick) : as_ash(tick, std::ssize(first));
    }
    return std::nullopt;
  }

  std::optional<Analysis> run_rounds() {
    const double for_size =
        std::min(kEffortPerCell * sim_.population(start_).approximately(), 4 * kPatientEffort);

    bool spreads = false;
    double last_cost = 0;
    std::optional<Rect> older_box = bounding_box(start_);
    for (std::int64_t round = kFirstRound; now_.generation < last_; round *= 4) {
      if (!limit_)
        sim_.allow((spreads ? kEffort : kPatientEffort) * inquiry_.effort + for_size +
                   spent_on_growth_);
      const Tree earlier = now_.tree;
      if (spreads || age() >= kRestartFactor * std::max(search_start_ - epoch_, std::int64_t{1}))
        search_.reset();
      rounds_.push_back(now_);
      const double before = sim_.spent();
      if (auto found = go_to(std::min(epoch_ + round, last_), !spreads)) return found;
      // A regular pattern costs the memo about the same in each round.
      const double cost = sim_.spent() - before;
      const bool dearer = cost > std::max(kDearRound, 2 * last_cost);
      last_cost = cost;
      if (now_.tree.empty()) return dies();
      spreads = has_spread(earlier);
      if (sim_.rule().grid().bounded()) continue;
      const BigInt population = sim_.population(now_.tree);
      const BigInt gain = population - sim_.population(earlier);
      const bool grows_fast = gain > (population >> 2) && now_.generation < last_;
      // Slow growth may hide behind the swings of a large engine.
      if (auto found = spreads && !(dearer && grows_fast) && (gain > 0 || age() >= kLongWait)
                           ? grows(*older_box)
                           : std::nullopt)
        return found;
      older_box = bounding_box(earlier);
      // Taking a large pattern apart is dear. If it has just stopped growing, the next round tells.
      if (population > kQuickToTakeApart && grows_fast) continue;
      if (ash_.take_apart(now_.tree, std::max(round / 16, kFirstRound), !spreads))
        return settled_as_ash();
      // If no two objects can meet for a long time, that time is passed over, and the rounds start
      // anew. The wait for a shuttle to come back is too short to count.
      if (ash_.calm() > std::max(now_.generation * kRestartFactor, kLongWait)) {
        go_to(*std::min(ash_.calm() + now_.generation, BigInt(last_)).to_int64(), false);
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
      first = first_moment([&](const Tree& tree, std::int64_t /*tick*/) {
        return sim_.repeats_after(tree, motion->period).has_value();
      });
    }
    Analysis found =
        periodic(first.generation, sim_.population(first.tree), motion->period, motion->move);
    if (!sim_.rule().grid().bounded() && is_quick_to_take_apart(*motion) &&
        ash_.take_apart(first.tree, 2 * motion->period + kFirstRound,
                        motion->move == Displacement())) {
      found.census = census_of(sim_, ash_.groups());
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
    const auto [tree, tick] = first_moment([&](const Tree& cells, std::int64_t at) {
      return same_cells(cells, ash_.before(now_.generation - at));
    });
    return as_ash(tick, sim_.population(tree));
  }

  Analysis as_ash(std::int64_t tick, const BigInt& population) {
    Analysis found = periodic(tick, population, ash_.period(), ash_.move());
    found.census = census_of(sim_, ash_.groups());
    return found;
  }

  // It has that population at the first tick from which it repeats. `move` is that of the whole
  // pattern, if it has one.
  Analysis periodic(std::int64_t tick, const BigInt& population, const BigInt& period,
                    const std::optional<Displacement>& move) {
    Analysis found = {.kind = Kind::kSettles, .period = period, .population = population};
    const bool moves = move && *move != Displacement();
    if (moves) std::tie(found.dx, found.dy) = std::pair(move->dx, move->dy);
    if (tick != 0 || !move) {
      found.settles_at = tick * sim_.tick();
      return found;
    }
    found.kind = moves ? Kind::kSpaceship
                       : (period * sim_.tick() == 1 ? Kind::kStillLife : Kind::kOscillator);
    std::tie(found.dx, found.dy) = std::pair(move->dx, move->dy);
    const auto ticks = period.to_int64();
    if (!ticks) return found;
    if (const auto code = canonical_apgcode(sim_, start_, {*ticks, *move}))
      found.apgcode = code->text;
    if (found.kind != Kind::kStillLife) found.cycle = cycle_of(sim_, start_, *ticks, moves);
    return found;
  }

  Analysis dies() {
    sim_.allow(std::nullopt);
    return died_at(first_moment([](const Tree& tree, std::int64_t /*tick*/) {
                     return tree.empty();
                   }).generation);
  }

  Analysis died_at(std::int64_t tick) {
    const BigInt generation = tick * sim_.tick();
    const bool sooner = sim_.tick() > 1 && sim_.run(start_, generation - 1).empty();
    return {.kind = Kind::kDies, .settles_at = generation - (sooner ? 1 : 0), .population = 0};
  }

  std::optional<Analysis> grows(const Rect& older_box) {
    // A law of growth that has been seen to break at a later generation would only be found again.
    if (now_.generation < false_rule_until_) return std::nullopt;
    GrowthTest test = {now_.tree, age(), older_box.widened(4 * sim_.range()),
                       std::max(BigInt(now_.generation), extent_of(start_)) * kHorizonFactor};
    // What grows irregularly for long may still settle, so these tests have an effort of their own.
    const double before = sim_.spent();
    if (!limit_) sim_.allow(before + kGrowthEffort * inquiry_.effort - spent_on_growth_);
    std::optional<Analysis> found;
    try {
      if (const auto law = law_of_growth(sim_, test)) {
        found = {.kind = Kind::kGrowth,
                 .period = law->period,
                 .degree = law->degree,
                 .looked_until = law->tested_until};
        if (!limit_) sim_.allow(sim_.spent() + kEffort * inquiry_.effort);

        Moment regular = now_;
        try {
          regular = first_moment([&](const Tree& tree, std::int64_t tick) {
            return law->holds_from(sim_, tree, now_.tree, now_.generation - tick);
          });
          found->regular_from = regular.generation;
        } catch (const Simulator::OutOfEffort&) {
          sim_.allow(sim_.spent() + kEffort * inquiry_.effort);
        }
        describe_engines(sim_, regular.tree, *law, *found);
      }
    } catch (const Simulator::OutOfEffort&) {
      // What it has found so far stands.
    }
    false_rule_until_ = now_.generation + test.held_until;
    spent_on_growth_ += sim_.spent() - before;
    if (found) *found->looked_until += now_.generation;
    return found;
  }

  Moment first_moment(absl::FunctionRef<bool(const Tree&, std::int64_t)> holds) {
    // The starts of the rounds narrow it down without any stepping.
    const auto after = std::ranges::find_if(
        rounds_, [&](const Moment& round) { return holds(round.tree, round.generation); });
    if (after == rounds_.begin()) return *after;
    const Moment& from = *(after - 1);
    const Moment& to = after == rounds_.end() ? now_ : *after;
    const auto [tree, tick] =
        first_where(sim_, from.tree, from.generation, to.tree, to.generation, holds);
    return {tree, tick};
  }

  Simulator& sim_;
  Tree start_;
  std::optional<BigInt> limit_;
  std::int64_t last_;  // The limit, or the last tick that rounds can count to.
  const Inquiry& inquiry_;
  Moment now_;
  std::vector<Moment> rounds_;  // Where each began.
  std::optional<PeriodSearch> search_;
  std::int64_t search_start_ = 0;
  std::int64_t epoch_ = 0;  // The tick from which the rounds are counted.
  double spent_on_growth_ = 0;
  BigInt false_rule_until_;
  Ash ash_;
};

}  // namespace

Analysis classify(Simulator& sim, const Tree& tree, const BigInt& generation,
                  const Inquiry& inquiry) {
  const std::optional<BigInt>& limit = inquiry.until;
  if (tree.empty()) return {.kind = Kind::kEmpty, .rule = sim.rule().str(), .population = 0};
  Classifier classifier(
      sim, tree,
      limit ? std::optional((*limit - generation + sim.tick() - 1) / sim.tick()) : std::nullopt,
      inquiry);
  try {
    Analysis found = classifier.classify();
    found.rule = sim.rule().str();
    if (found.period) found.period = *found.period * sim.tick();
    if (found.engine_period) found.engine_period = *found.engine_period * sim.tick();
    if (found.regular_from) found.regular_from = generation + *found.regular_from * sim.tick();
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
