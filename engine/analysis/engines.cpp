#include "engine/analysis/engines.h"

#include <algorithm>
#include <numeric>

#include "engine/analysis/objects.h"
#include "engine/tree/packing.h"
namespace hashlife {

// From one cycle to the next, each part of a regular pattern reappears after one of a few moves. A
// trail does so after two: its own, and that of the engine that lays it. A part that has only one
// is either an engine, or repeats by itself and is a leftover from the start.
namespace {

// How far around a cell the pattern must look the same.
constexpr int kSurroundings = 2;

constexpr std::int64_t kLeastTrailTicks = 1 << 14;

Tree without(const Tree& cells, const Tree& mask) {
  return combined(cells, mask, SetOperation::kDifference);
}

Tree dilated(Tree mask, int margin) {
  for (const auto& [dx, dy] : {std::pair(1, 0), std::pair(0, 1)}) {
    const Tree thin = mask;
    for (int step = -margin; step <= margin; ++step)
      mask = united(mask, thin.moved(dx * step, dy * step));
  }
  return mask;
}

// The cells of the mask `now` whose surroundings are found again in `later`, after the move.
Tree reappearing(const Tree& now, const Tree& later, const Displacement& move) {
  return without(now, dilated(combined(now, later.moved(-move.dx, -move.dy),
                                       SetOperation::kSymmetricDifference),
                              kSurroundings));
}

Residue power(Residue base, std::int64_t exponent) {
  return exponent < 0 ? base.inverse().power(-exponent) : base.power(exponent);
}

class EngineSearch {
 public:
  // It looks a few cycles on, when each trail is sure to be longer than one and than the engine.
  EngineSearch(Simulator& sim, const Tree& tree, const GrowthLaw& law)
      : sim_(sim),
        law_(law),
        now_(sim.advance(
            tree, law.degree == 1 ? std::max(6 * law.cycle, kLeastTrailTicks) : 2 * law.cycle)),
        later_(sim.advance(now_, law.cycle)),
        mask_(occupied(now_)) {}

  void describe(Analysis& found) {
    if (!find_parts()) return;
    std::vector<const Part*> engines;
    for (const Part& part : parts_) {
      if (part.move != Displacement() && !part.own.empty() && !repeats_alone(part))
        engines.push_back(&part);
    }
    const bool stands = engines.empty();
    if (stands) {
      const auto still = std::ranges::find(parts_, Displacement(), &Part::move);
      if (still == parts_.end() || still->own.empty()) return;
      engines.push_back(&*still);
    }
    const Part* largest = *std::ranges::max_element(
        engines, {}, [&](const Part* engine) { return sim_.population(engine->own); });
    std::int64_t period = 1;
    for (const Part* engine : engines) {
      if (speed_of(*engine) == speed_of(*largest)) period = std::lcm(period, period_of(*engine));
    }
    const auto output = law_.degree == 1 ? output_of(engines, period) : std::nullopt;
    if (output) found.census = output->census;
    if (stands && law_.degree == 1) {
      if (!output) return;
      found.kind = Analysis::Kind::kGun;
      found.period = period;
      // Parts of a gun may take longer to repeat than its streams do, as boat-bits do.
      const Part& gun = *engines.front();
      found.engine_period = period_of({gun.move, gun.all, without(gun.all, gun.own)});
      return;
    }
    using enum Analysis::Engine;
    found.engine = law_.degree == 2 ? kBreeder : (output && output->only_ships ? kRake : kPuffer);
    found.engine_period = period;
    found.engine_speed = speed_of(*largest);
  }

 private:
  // These are masks.
  struct Part {
    Displacement move;  // In a cycle.
    Tree all;           // What reappears after it.
    Tree own;           // What reappears after no other.
  };
  struct Output {
    std::vector<Analysis::Count> census;
    bool only_ships = true;
  };

  [[nodiscard]] std::optional<std::string> speed_of(const Part& part) const {
    if (part.move == Displacement()) return std::nullopt;
    return speed_text(part.move.dx, part.move.dy, law_.cycle * sim_.tick());
  }

  // False if there are more than a few, or some were not found.
  bool find_parts() {
    constexpr std::size_t kMostMoves = 24;
    if (law_.cells.order() > kMostMoves) return false;
    const Tree later = occupied(later_);
    for (const Displacement& move : moves())
      parts_.push_back({move, reappearing(mask_, later, move), Tree(sim_.store())});
    for (Part& part : parts_) {
      part.own = part.all;
      for (const Part& other : parts_)
        part.own = &other == &part ? part.own : without(part.own, other.all);
    }
    return parts_.size() == law_.cells.order();
  }

  // Each is a root of the recurrence. It tries those along the axes and the diagonals, and those of
  // the corners of the box.
  std::vector<Displacement> moves() {
    const auto term_at = [&](std::int64_t x, std::int64_t y) {
      return sim_.terms(sim_.tree_of({{{y, x, 1}}, sim_.store().budget()}), law_.far);
    };
    const Residue east = term_at(1, 0) * term_at(0, 0).inverse();
    const Residue south = term_at(0, 1) * term_at(0, 0).inverse();
    std::vector<Displacement> found;
    const auto try_move = [&](std::int64_t dx, std::int64_t dy, Residue factor) {
      if (law_.cells.has_root(factor) && std::ranges::count(found, Displacement{dx, dy}) == 0)
        found.push_back({dx, dy});
    };
    for (const int dy : {-1, 0, 1}) {
      for (const int dx : {-1, 0, 1}) {
        const Residue step = power(east, dx) * power(south, dy);
        Residue factor(0, 1);
        sim_.charge(static_cast<double>(law_.cycle));
        for (std::int64_t steps = 0;
             steps <= law_.cycle * sim_.range() && found.size() < law_.cells.order();
             ++steps, factor = factor * step)
          try_move(dx * steps, dy * steps, factor);
      }
    }
    const Rect from = *bounding_box(now_);
    const Rect to = *bounding_box(later_);
    for (const BigInt& dx : {to.x - from.x, to.x + to.width - from.x - from.width}) {
      for (const BigInt& dy : {to.y - from.y, to.y + to.height - from.y - from.height})
        try_move(*dx.to_int64(), *dy.to_int64(),
                 power(east, *dx.to_int64()) * power(south, *dy.to_int64()));
    }
    return found;
  }

  [[nodiscard]] Tree cells_within(const Tree& mask) const {
    return combined(now_, repacked(mask, now_.leaf_level()), SetOperation::kIntersection);
  }

  // An engine that is cut from its trail may explode, so this gives up as soon as it has grown.
  bool repeats_alone(const Part& part) {
    constexpr int kMostSwelling = 3;
    const Tree start = cells_within(part.own);
    const BigInt most = sim_.population(start) * kMostSwelling;
    Tree cells = start;
    for (std::int64_t done = 0, step = 0; done < law_.cycle; done += step) {
      step = std::min(std::max<std::int64_t>(done, 64), law_.cycle - done);
      cells = sim_.advance(cells, step);
      if (sim_.population(cells) > most) return false;
    }
    return same_cells(start.moved(part.move.dx, part.move.dy), cells);
  }

  std::int64_t period_of(const Part& engine) {
    const Tree near = dilated(engine.own, kSurroundings);
    const Tree now = combined(mask_, near, SetOperation::kIntersection);
    return least_divisor(law_.cycle, [&](std::int64_t ticks) {
      const std::int64_t parts = law_.cycle / ticks;
      const Displacement move = {engine.move.dx / parts, engine.move.dy / parts};
      if (move.dx * parts != engine.move.dx || move.dy * parts != engine.move.dy) return false;
      const Tree later = occupied(sim_.advance(now_, ticks)).moved(-move.dx, -move.dy);
      return same_cells(now, combined(near, later, SetOperation::kIntersection));
    });
  }

  // What the engines give off in `period`. Nothing unless that accounts for all the growth.
  std::optional<Output> output_of(std::span<const Part* const> engines, std::int64_t period) {
    enum class Cut : std::uint8_t { kNearEngine, kOldest };
    for (const Cut cut : {Cut::kNearEngine, Cut::kOldest}) {
      Output output;
      BigInt gain = sim_.population(later_) - sim_.population(now_);
      for (const Part* engine : engines) {
        for (const Part& objects : parts_) {
          if (&objects == engine) continue;
          const Tree trail = combined(engine->all, objects.all, SetOperation::kIntersection);
          const Displacement spacing = {engine->move.dx - objects.move.dx,
                                        engine->move.dy - objects.move.dy};
          if (!trail.empty())
            gain -= add_objects(cut == Cut::kNearEngine ? near_engine(trail, spacing, *engine)
                                                        : oldest_of(trail, spacing),
                                objects.move, output);
        }
      }
      if (gain != 0) continue;
      const std::int64_t periods = law_.cycle / period;
      if (std::ranges::any_of(output.census, [&](const Analysis::Count& object) {
            return object.count % periods != 0;
          }))
        output.census.clear();
      for (Analysis::Count& object : output.census) object.count /= periods;
      std::ranges::sort(output.census, commoner);
      return output;
    }
    return std::nullopt;
  }

  // These two take from a trail what one cycle adds to it. The first keeps clear of the leftovers
  // at its end, but may cut through a ship whose pieces lie apart. The second does the opposite.
  CellList near_engine(const Tree& trail, const Displacement& spacing, const Part& engine) {
    constexpr int kLargestCluster = 256;

    const BigInt across = abs(spacing.dx);
    const BigInt down = abs(spacing.dy);
    const BigInt thickness = std::max(across, down);
    const auto start = across >= down ? &Rect::x : &Rect::y;
    const auto size = across >= down ? &Rect::width : &Rect::height;
    Rect slab = *bounding_box(trail);
    CellList chosen(sim_.store().budget());
    const Rect head = *bounding_box(engine.own);
    const bool engine_is_last = (across >= down ? spacing.dx : spacing.dy) > 0;
    slab.*start = engine_is_last ? head.*start - thickness * 2 - kLargestCluster
                                 : head.*start + head.*size + thickness + kLargestCluster;
    slab.*size = thickness;
    for (const CellList& cluster :
         clusters_of(listed(cropped(trail, slab.widened(kLargestCluster))), 2 * sim_.range(),
                     sim_.store().control())) {
      if (overlap(slab, {cluster.front().x, cluster.front().y, 1, 1}))
        chosen.insert(chosen.end(), cluster.begin(), cluster.end());
    }
    std::ranges::sort(chosen);
    return chosen;
  }
  CellList oldest_of(const Tree& trail, const Displacement& spacing) {
    return listed(without(trail, trail.moved(spacing.dx, spacing.dy)));
  }

  // None if they are too many.
  CellList listed(const Tree& mask) {
    const Tree cells = trimmed(cells_within(mask));
    Budget& budget = sim_.store().budget();
    return in_listing_range(cells.square()) && sim_.population(cells) <= most_listed_cells(budget)
               ? cells_of(cells)
               : CellList(budget);
  }

  // Counts those of the objects that have that move, and returns their cells.
  std::int64_t add_objects(const CellList& chosen, const Displacement& move, Output& output) {
    Ash ash(sim_);
    if (chosen.empty() || !ash.identify_groups(chosen, std::clamp(law_.cycle, kUsualObjectPeriod,
                                                                  kLongestObjectPeriod)))
      return 0;
    std::int64_t cells = 0;
    std::vector<PlacedShape> groups;
    for (const PlacedShape& group : ash.groups()) {
      if (!group.shape->motion.same_velocity({law_.cycle, move})) continue;
      groups.push_back(group);
      cells += std::ssize(group.shape->cells);
      output.only_ships &= move != Displacement();
    }
    for (const Analysis::Count& object : census_of(sim_, groups)) {
      const auto known =
          std::ranges::find(output.census, object.apgcode, &Analysis::Count::apgcode);
      known == output.census.end() ? output.census.push_back(object)
                                   : static_cast<void>(known->count += object.count);
    }
    return cells;
  }

  static constexpr std::int64_t kUsualObjectPeriod = 64;
  static constexpr std::int64_t kLongestObjectPeriod = 1024;

  Simulator& sim_;
  const GrowthLaw& law_;
  Tree now_;
  Tree later_;
  Tree mask_;
  std::vector<Part> parts_;
};

}  // namespace

void describe_engines(Simulator& sim, const Tree& tree, const GrowthLaw& law, Analysis& found) {
  EngineSearch(sim, tree, law).describe(found);
}

}  // namespace hashlife
