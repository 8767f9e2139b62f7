#include "engine/analysis/splitting.h"

#include <algorithm>
#include <iterator>

#include "engine/core/disjoint_sets.h"

namespace hashlife {
namespace {

// Splitting a pattern beyond these limits would take over a second, so it is taken for one object.
constexpr std::int64_t kLongestPeriod = 4096;
constexpr std::int64_t kMostCellTicks = std::int64_t{1} << 21;

Vector<CellList> islands_of(Simulator& sim, const CellList& cells) {
  return clusters_of(cells, sim.rule().range(), sim.store().control(), sim.hexagonal());
}

// Runs a pattern's islands side by side through one period, and joins those that affect each other.
class IslandRun {
 public:
  IslandRun(Simulator& sim, const CellList& whole)
      : sim_(sim), store_(sim.store()), whole_(whole), parts_(store_.budget()) {
    for (const CellList& island : islands_of(sim, whole))
      parts_.push_back({island, island, island});
    sets_.emplace(parts_.size(), store_.budget());
  }

  Vector<CellList> independent_for(const Motion& motion) {
    if (parts_.size() == 1) return {1, whole_, store_.budget()};
    for (std::int64_t tick = 0; tick < motion.period; ++tick) step();
    // Two parts are one object if, after a period, one of them lies where the other began.
    const CellList starts = listed(&Part::start);
    for (const ListedCell& cell : listed(&Part::now)) {
      join_near(
          starts,
          {cell.y - *motion.move.dy.to_int64(), cell.x - *motion.move.dx.to_int64(), cell.state},
          0);
    }
    Vector<CellList> found(store_.budget());
    for (Part& part : parts_) {
      if (!part.start.empty()) found.push_back(std::move(part.start));
    }
    return found;
  }

 private:
  // A part that has joined another has handed its cells over, and is empty.
  struct Part {
    CellList start;
    CellList now;
    CellList next;
  };

  // The cells of all parts, each with the number of its part in place of a state.
  CellList listed(CellList Part::*which) {
    CellList all(store_.budget());
    for (const Part& part : parts_) {
      for (const ListedCell& cell : part.*which)
        all.push_back({cell.y, cell.x, static_cast<int>(&part - parts_.data())});
    }
    std::ranges::sort(all);
    return all;
  }

  void step() {
    const CellList before = listed(&Part::now);
    whole_ = sim_.advance(whole_, 1);

    for (bool joined = true; joined;) {
      for (Part& part : parts_) part.next = sim_.advance(part.now, 1);
      CellList apart = listed(&Part::next);
      for (ListedCell& cell : apart) cell.state = 1;
      CellList wrong(store_.budget());
      std::ranges::set_symmetric_difference(whole_, apart, std::back_inserter(wrong));
      for (const ListedCell& cell : wrong)
        join_near(before, {cell.y, cell.x, kNoPart}, sim_.range());
      joined = !wrong.empty();
    }
    for (Part& part : parts_) part.now = part.next;
  }

  // Joins all the parts that have a cell within reach of a place, and the part of the place itself
  // if it has one.
  void join_near(const CellList& cells, ListedCell place, int reach) {
    for (std::int64_t y = place.y - reach; y <= place.y + reach; ++y) {
      for (auto cell = std::ranges::lower_bound(cells, ListedCell{y, place.x - reach, 0});
           cell != cells.end() && cell->y == y && cell->x <= place.x + reach; ++cell) {
        if (sim_.hexagonal() && std::abs(cell->x - place.x - (y - place.y)) > reach) continue;
        if (place.state == kNoPart) place.state = cell->state;
        join(place.state, cell->state);
      }
    }
  }

  void join(std::size_t one, std::size_t other) {
    const auto [kept, gone] = sets_->unite(one, other);
    if (kept == gone) return;
    for (CellList Part::*which : {&Part::start, &Part::now})
      parts_[kept].*which = united(parts_[kept].*which,
                                   std::exchange(parts_[gone].*which, CellList(store_.budget())));
  }

  static constexpr int kNoPart = -1;

  Simulator& sim_;
  Store& store_;
  CellList whole_;
  Vector<Part> parts_;
  std::optional<DisjointSets> sets_;
};

// Islands that all touch may still be several objects, if some are needed only where others would
// do as well. This tries their subsets.
class Splitter {
 public:
  Splitter(Simulator& sim, std::int64_t period) : sim_(sim), period_(period) {}

  void add_objects_in(CellList rest, Vector<CellList>& objects) {
    constexpr std::size_t kMostIslands = 62;
    Vector<CellList> islands = islands_of(sim_, rest);
    while (islands.size() <= kMostIslands) {
      std::optional<CellList> object = take_object(islands, rest);
      if (!object) break;
      objects.push_back(*std::move(object));
    }
    objects.push_back(std::move(rest));
  }

 private:
  // Tries sets of islands from the smallest up, within a limit. They leave `islands` and `whole`.
  std::optional<CellList> take_object(Vector<CellList>& islands, CellList& whole) {
    constexpr int kMostTries = 4096;
    int tries = 0;
    for (std::size_t size = 1; 2 * size <= islands.size(); ++size) {
      std::vector<bool> chosen(islands.size());
      std::fill_n(chosen.begin(), size, true);
      do {
        if (++tries > kMostTries) return std::nullopt;
        const CellList object = joined(islands, chosen, true);
        if (!repeats(object)) continue;
        const CellList rest = joined(islands, chosen, false);
        if (!independent(object, rest, whole)) continue;
        for (std::size_t i = chosen.size(); i-- > 0;) {
          if (chosen[i]) islands.erase(islands.begin() + static_cast<std::ptrdiff_t>(i));
        }
        whole = rest;
        return object;
      } while (std::prev_permutation(chosen.begin(), chosen.end()));
    }
    return std::nullopt;
  }

  static CellList joined(const Vector<CellList>& islands, const std::vector<bool>& chosen,
                         bool which) {
    CellList all(islands.get_allocator());
    for (std::size_t i = 0; i < islands.size(); ++i) {
      if (chosen[i] == which) all = united(all, islands[i]);
    }
    return all;
  }

  bool repeats(const CellList& cells) {
    return displacement(cells, sim_.advance(cells, period_)).has_value();
  }

  bool independent(CellList one, CellList other, CellList both) {
    if (!repeats(other)) return false;
    for (std::int64_t tick = 0; tick < period_; ++tick) {
      for (CellList* cells : {&one, &other, &both}) *cells = sim_.advance(*cells, 1);
      if (united(one, other) != both) return false;
    }
    return true;
  }

  Simulator& sim_;
  std::int64_t period_;
};

}  // namespace

Vector<CellList> objects_in(Simulator& sim, const CellList& cells, const Motion& motion) {
  Budget& budget = sim.store().budget();
  if (motion.period > kLongestPeriod || std::ssize(cells) * motion.period > kMostCellTicks)
    return {1, cells, budget};
  Vector<CellList> objects(budget);
  for (CellList& part : IslandRun(sim, cells).independent_for(motion))
    Splitter(sim, motion.period).add_objects_in(std::move(part), objects);
  return objects;
}

}  // namespace hashlife
