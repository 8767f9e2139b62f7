#include "engine/api/universe.h"

#include <algorithm>
#include <numeric>

#include "engine/analysis/classify.h"
#include "engine/analysis/live_cells.h"
#include "engine/analysis/settled.h"
#include "engine/api/state.h"
#include "engine/core/limits.h"
#include "engine/core/machine.h"
#include "engine/picture/draw.h"

namespace hashlife {
namespace {

// Each thread's batches take memory, so a small budget is better spent on fewer of them.
std::size_t threads_for(const Settings& settings, const Budget& budget) {
  constexpr std::size_t kBudgetPerThread = std::size_t{4} << 20;
  const int asked = settings.threads > 0 ? settings.threads : usable_cores();
  return std::clamp<std::size_t>(budget.limit() / kBudgetPerThread, 1,
                                 static_cast<std::size_t>(std::min(asked, limits::kThreads)));
}

}  // namespace

Universe::Engine::Engine(const Settings& settings)
    : budget(settings.memory > 0 ? std::min(settings.memory, usable_memory()) : default_memory()),
      store(budget, settings.control != nullptr ? *settings.control : never_stops),

      driver(store, threads_for(settings, budget)),
      remark(settings.remark) {}

// A search through many patterns would fill the budget with dead squares. Dropping them also costs
// the memo, so it is seldom done.
void Universe::Engine::start_on_another_pattern() {
  constexpr std::size_t kPatternsPerSweep = 256;
  constexpr std::size_t kWorthSweeping = std::size_t{32} << 20;
  driver.forget_pattern();
  const auto bytes = [this] { return store.table<Quad>().bytes() + store.table<Leaf>().bytes(); };
  if (++patterns_since_sweep < kPatternsPerSweep ||
      bytes() < 4 * bytes_after_sweep + kWorthSweeping)
    return;
  store.shrink();
  patterns_since_sweep = 0;
  bytes_after_sweep = bytes();
}

Simulator& Universe::Engine::simulator_for(const Rule& rule, const BigInt& generation) {
  if (simulator && simulator->rule() == rule &&
      (!simulator->kernel().blinks() || simulator->kernel().odd() == generation.bit(0))) {
    simulator->reset();
    return *simulator;
  }
  return simulator.emplace(driver, store, Kernel(rule).after(generation));
}

std::vector<PeriodicPart> Universe::Engine::take_apart(const Tree& tree, const Kernel& kernel,
                                                       double allowance) {
  return with_simulator(kernel.rule(), kernel.odd() ? 1 : 0,
                        [&](Simulator& sim) { return periodic_objects(sim, tree, allowance); });
}

void Universe::shrink() const {
  engine_->driver.forget_pattern();
  guarded([&] {
    engine_->driver.shrink_memo();
    engine_->store.shrink();
  });
}

std::size_t default_memory() { return usable_memory() / 2; }

std::string canonical_rule(const RuleOptions& rules) {
  Budget budget(default_memory());
  try {
    return guarded(
        [&] { return find_rule(*rules.rule, nullptr, rules.folders, budget, Control()).str(); });
  } catch (const Error& error) {
    throw Error(Failure::kUsage, error.what());
  }
}

void check_save_path(const std::string& path) { check_writable(path); }

Universe::Universe(const Settings& settings)
    : engine_(guarded([&] { return std::make_shared<Engine>(settings); })) {}

Pattern Universe::load(const std::string& path, const RuleOptions& rules) const {
  ReadContext context;
  Pattern pattern = Pattern::State::read(
      *this, [&](Store& store) { return read_pattern(store, path, rules, context); });
  if (context.more_follow && engine_->remark)
    engine_->remark(path + " holds more than one pattern, and this is the first; " + path +
                    "#2 names the second");
  return pattern;
}

Pattern Universe::parse(std::string_view text, const RuleOptions& rules) const {
  ReadContext context;
  Pattern pattern = Pattern::State::read(
      *this, [&](Store& store) { return parse_pattern(store, text, rules, context); });
  if (context.more_follow && engine_->remark)
    engine_->remark("the text holds more than one pattern, and this is the first");
  return pattern;
}

Pattern Pattern::State::read(const Universe& universe,
                             absl::FunctionRef<PatternFile(Store&)> reader) {
  const std::shared_ptr<Universe::Engine>& engine = universe.engine_;
  return guarded([&] {
    engine->start_on_another_pattern();
    return Pattern(std::make_shared<State>(State{engine, reader(engine->store), {}}));
  });
}

Pattern Pattern::advance(const BigInt& generations, const Watch& watch) const {
  if (generations < 0) throw Error(Failure::kUsage, "a pattern cannot run backwards");
  const PatternFile& file = state_->file;
  const auto later = [&](const Tree& cells, const BigInt& left) {
    return state_->with({cells, file.rule, file.generation + generations - left, file.comments});
  };
  Visitor visitor;
  if (watch.visit) {
    visitor.visit = [&](const Tree& cells, const BigInt& left) { watch.visit(later(cells, left)); };
  }
  // A cost unit takes a fraction of a microsecond.
  if (watch.gap)
    visitor.gap =
        std::clamp<double>(static_cast<double>(watch.gap->count()), 1 << 16, Visitor::kUsualGap);
  return guarded([&] {
    Universe::Engine& engine = *state_->engine;
    return later(engine.driver.advance(file.cells, state_->kernel(), generations, visitor,
                                       std::bind_front(&Universe::Engine::take_apart, &engine)),
                 0);
  });
}

std::vector<BigInt> Pattern::populations(std::span<const BigInt> generations) const {
  constexpr std::size_t kShortestCurve = 32;
  std::vector<std::size_t> order(generations.size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::ranges::is_sorted(generations))
    std::ranges::sort(order, {}, [&](std::size_t i) { return generations[i]; });
  std::vector<BigInt> found(generations.size());
  Pattern reached = *this;
  // Where the latest run of consecutive generations ends in `order`.
  std::size_t run_end = 0;
  for (std::size_t at = 0; at < order.size();) {
    reached = reached.advance(generation() + generations[order[at]] - reached.generation());
    found[order[at++]] = reached.population();
    if (at < run_end) continue;
    for (run_end = at; run_end < order.size() &&
                       generations[order[run_end]] == generations[order[run_end - 1]] + 1;)
      ++run_end;
    if (run_end - at < kShortestCurve) continue;
    const State& state = *reached.state_;
    const Kernel kernel = state.kernel();
    if (!has_population_curve(kernel)) continue;
    if (kernel.odd()) {
      run_end = at;  // The curve begins at the next generation instead.
      continue;
    }
    for (const std::int64_t population :
         state.engine->population_curve(state.file.cells, kernel, run_end - at))
      found[order[at++]] = population;
  }
  return found;
}

Analysis Pattern::analyze(const std::optional<BigInt>& until) const { return inquire({until}); }

Analysis Pattern::inquire(const Inquiry& inquiry) const {
  const PatternFile& file = state_->file;
  return state_->engine->with_simulator(file.rule, file.generation, [&](Simulator& sim) {
    const auto classifier = file.rule.definition().live_cells ? classify_live_cells : classify;
    return classifier(sim, file.cells, file.generation, inquiry);
  });
}

std::string Pattern::rule() const { return state_->file.rule.str(); }

int Pattern::states() const { return state_->file.rule.states(); }

const BigInt& Pattern::generation() const { return state_->file.generation; }

BigInt Pattern::population() const { return state_->population(); }

BigInt Pattern::State::population() const {
  return engine->with_second_try([&] { return engine->driver.counter().population(file.cells); });
}

std::optional<Rect> Pattern::bounding_box() const {
  if (!state_->box) {
    state_->box.emplace(state_->engine->with_second_try(
        [&] { return hashlife::bounding_box(state_->file.cells); }));
  }
  return *state_->box;
}

std::string Pattern::digest() const {
  Universe::Engine& engine = *state_->engine;
  const auto box = bounding_box();
  return engine.with_second_try(
      [&] { return engine.driver.counter().digest(state_->file.cells, box); });
}

Image Pattern::draw(const Viewport& viewport, Theme theme) const {
  Universe::Engine& engine = *state_->engine;
  const Rule& rule = state_->file.rule;
  return engine.with_second_try([&] {
    Densities densities(engine.store);
    return hashlife::draw(state_->file.cells, Look::of(rule), viewport, theme, densities);
  });
}

std::string Pattern::text(const std::string& format) const {
  const BigInt cells = population();
  return state_->engine->with_second_try([&] { return pattern_text(state_->file, cells, format); });
}

void Pattern::save(const std::string& path) const { state_->write(path, Purpose::kPattern); }

void Pattern::check_format(const std::string& path) const {
  check_format_holds(state_->file.rule, path);
}

void Pattern::State::write(const std::string& path, Purpose purpose) const {
  const BigInt cells = population();
  const auto attempt = [&] { write_pattern(file, cells, path, purpose); };
  // Shrinking costs the memo, which a run that goes on would miss.
  if (purpose == Purpose::kCheckpoint) return engine->with_second_try(attempt);
  guarded([&] {
    // Writing to a pipe cannot start over, so under a tight budget the room is made beforehand.
    if (engine->budget.available() < engine->budget.limit() / 2) engine->store.shrink();
    attempt();
  });
}

}  // namespace hashlife
