// The calls that look for something in a Pattern, or build one from copies of others.
#include <algorithm>

#include "engine/analysis/inventory.h"
#include "engine/api/editing.h"
#include "engine/tree/copies.h"
#include "engine/tree/packing.h"
#include "engine/tree/row_scanner.h"

namespace hashlife {
namespace {

// One of the shapes that a search looks for.
struct Needle {
  Tree cells;
  Match match;  // As if it were found where it lies.
};

// The cells of `other` as they would be in `host`'s tree.
Tree cells_for(const Pattern& host, const Pattern& other) {
  const Tree& own = Pattern::State::of(host).file.cells;
  const Tree cells = cells_in(other, own.store());
  if (other.states() > host.states()) check_state(host, highest_state(cells));
  return repacked(cells, own.leaf_level());
}

// These questions are answered as on the endless plane, which would be wrong near an edge.
void check_clear_of_edges(const Pattern& pattern, const BigInt& margin) {
  const auto box = pattern.bounding_box();
  if (!box || Pattern::State::of(pattern).file.rule.grid().room_around(*box, margin) == margin)
    return;
  throw Error(Failure::kUsage,
              "cells lie at an edge of the grid, where objects and copies cannot be told; crop the "
              "pattern, or give it a rule without a grid");
}

std::int64_t phases_of(const Pattern& small) {
  constexpr std::int64_t kMostPhases = 4096;
  using enum Analysis::Kind;
  const Analysis found = small.analyze(small.generation() + 4 * kMostPhases);
  if ((found.kind != kStillLife && found.kind != kOscillator && found.kind != kSpaceship) ||
      *found.period > kMostPhases)
    throw Error(Failure::kUsage,
                "to be found in any phase, a pattern must repeat with a period of at most " +
                    std::to_string(kMostPhases));
  return *found.period->to_int64();
}

// Where two orientations or phases look alike, only the first is kept.
std::vector<Needle> needles_of(const Pattern& host, const Pattern& small,
                               const Likeness& likeness) {
  if (!small.bounding_box())
    throw Error(Failure::kUsage, "an empty pattern cannot be searched for");
  if (likeness.border < 0) throw Error(Failure::kUsage, "the border cannot be negative");
  const Rule& rule = Pattern::State::of(host).file.rule;
  const std::vector<Turn> turns = likeness.turned ? turns_of(rule) : std::vector<Turn>(1);
  std::vector<Needle> needles;
  Pattern now = small;
  for (std::int64_t phase = 0, phases = likeness.phased ? phases_of(small) : 1; phase < phases;
       ++phase, now = now.advance(1)) {
    for (const Turn turn : turns) {
      const Tree cells = turned(cells_for(host, now), turn);
      const Rect box = *bounding_box(cells);
      if (rule.grid().shape != Grid::Shape::kPlane)
        check_clear_of_edges(host, std::max(box.width, box.height) / 2 + likeness.border);
      const auto is_alike = [&](const Needle& needle) {
        return needle.match.box.width == box.width && needle.match.box.height == box.height &&
               displacement(needle.cells, cells);
      };
      if (std::ranges::none_of(needles, is_alike)) needles.push_back({cells, {box, turn, phase}});
    }
  }
  return needles;
}

BigInt usual_pitch(const Rect& box) {
  // An OTCA metapixel is 2058 cells wide, and they lie 2048 apart.
  constexpr int kMostOverlapLog2 = 6;
  const BigInt side = std::max(box.width, box.height);
  const BigInt power = BigInt::power_of_two(side.bit_width() - 1);
  return side - power <= (power >> kMostOverlapLog2) ? power : side;
}

}  // namespace

std::optional<BigInt> Pattern::first_change(const Rect& region, const BigInt& limit) const {
  const PatternFile& file = state_->file;
  const Kernel kernel = state_->kernel();
  if (region.width <= 0 || region.height <= 0 || file.cells.empty()) return std::nullopt;
  if (!file.rule.grid().bounded() && !kernel.odd())
    return state_->engine->with_second_try(
        [&] { return state_->engine->driver.first_change(file.cells, kernel, region, limit); });
  // The recursion knows no edges, and starts only on an even generation if the background blinks.
  const auto cells_there = [&](const Pattern& pattern) {
    return guarded([&] { return hashlife::cropped(pattern.state_->file.cells, region); });
  };
  const Tree start = cells_there(*this);
  Pattern now = *this;
  for (BigInt done = 1; done <= limit; done += 1) {
    const Pattern before = std::exchange(now, now.advance(1));
    if (!guarded([&] { return same_cells(start, cells_there(now)); })) return done;
    if (now == before) break;
    if (!file.rule.grid().bounded()) {
      const auto later = now.first_change(region, limit - 1);
      return later ? std::optional(*later + 1) : std::nullopt;
    }
  }
  return std::nullopt;
}

std::vector<Object> Pattern::objects(std::int64_t longest_period) const {
  if (longest_period < 1) throw Error(Failure::kUsage, "the longest period must be at least 1");
  const Pattern source = state_->file.rule.definition().live_cells ? live() : *this;
  const PatternFile& file = source.state_->file;
  check_clear_of_edges(source, 2 * file.rule.range());
  const Rule on_plane = file.rule.grid().bounded() ? Rule(file.rule.definition()) : file.rule;
  return state_->engine->with_simulator(on_plane, file.generation, [&](Simulator& sim) {
    return inventory_of(sim, file.cells, longest_period);
  });
}

std::vector<Match> Pattern::find(const Pattern& small, const Likeness& likeness) const {
  Universe::Engine& engine = *state_->engine;
  return engine.with_second_try([&] {
    std::vector<Match> matches;
    for (const auto& [cells, match] : needles_of(*this, small, likeness)) {
      const Tree places = places_of(state_->file.cells, cells, match.box.widened(likeness.border));
      check_listable(*this, engine.driver.counter().population(places) + std::ssize(matches),
                     "copies");
      scan_runs(places, [&, &found = match](const Run& run) {
        for (std::int64_t i = 0; i < run.length; ++i)
          matches.push_back({found.box.moved(places.x() + run.x + i, places.y() + run.y),
                             found.turn, found.phase});
      });
    }
    std::ranges::stable_sort(matches, {},
                             [](const Match& match) { return std::tie(match.box.y, match.box.x); });
    return matches;
  });
}

// All the copies go before any new cells come, so the order of the needles does not matter.
Pattern Pattern::replaced(const Pattern& small, const Pattern& other,
                          const Likeness& likeness) const {
  return edited(*this, [&](const Tree& cells) {
    Tree kept = cells;
    Tree added = cells.like(kEmpty, cells.level(), 0, 0);
    for (const auto& [needle, match] : needles_of(*this, small, likeness)) {
      const Tree places = places_of(cells, needle, match.box.widened(likeness.border));
      if (places.empty()) continue;
      kept = hashlife::combined(kept, stamped(places, 1, needle), SetOperation::kDifference);
      added = united(added, stamped(places, 1,
                                    hashlife::turned(cells_for(*this, other.advance(match.phase)),
                                                     match.turn)));
    }
    return united(kept, added);
  });
}

Pattern Pattern::metafied(const Pattern& off, const Pattern& on, const std::optional<BigInt>& pitch,
                          const BigInt& margin) const {
  if (states() != 2)
    throw Error(Failure::kUsage,
                "only a pattern of two states can be metafied with two unit cells");
  if (off.rule() != on.rule() || !on.bounding_box())
    throw Error(Failure::kUsage,
                "the unit cells must have one rule, and the one for a live cell must not be empty");
  if (pitch.value_or(1) < 1 || margin < 0)
    throw Error(Failure::kUsage, "the pitch must be at least 1, and the margin at least 0");
  Store& store = state_->engine->store;
  const BigInt step =
      pitch
          ? *pitch
          : usual_pitch(hull(*on.bounding_box(), off.bounding_box().value_or(*on.bounding_box())));
  const Rule& unit_rule = on.state_->file.rule;
  if (unit_rule.definition().file && on.state_->engine != state_->engine)
    throw Error(Failure::kUsage,
                "unit cells under a rule file must be of the pattern's own universe");
  return edited(state_->with({Tree(store), unit_rule, on.generation()}), [&](const Tree& /*none*/) {
    const Tree live = cells_in(on, store);
    const auto box = bounding_box();
    if (!box) return live.like(kEmpty, live.level(), 0, 0);
    const Tree dead = cells_in(off, store);
    const Tree frame = hashlife::combined(filled(store, box->widened(margin)), state_->file.cells,
                                          SetOperation::kDifference);
    return united(stamped(state_->file.cells, step, live), stamped(frame, step, dead));
  });
}

}  // namespace hashlife
