#include "engine/analysis/splitting.h"

#include <algorithm>
#include <iterator>

#include "engine/analysis/cell_list.h"
#include "engine/core/disjoint_sets.h"
#include "engine/tree/edit.h"

namespace hashlife {
namespace {

// Splitting a pattern beyond these limits would take over a second, so it is taken for one object.
constexpr std::int64_t kLongestPeriod = 4096;
constexpr std::int64_t kMostCellTicks = std::int64_t{1} << 21;

// Runs a pattern's islands side by side through one period, and joins those that affect each other.
class IslandRun {
 public:
  IslandRun(Simulator& sim, const Tree& whole)
      : sim_(sim), store_(whole.store()), whole_(whole), parts_(store_.budget()) {
    for (const CellList& island :
         clusters_of(cells_of(whole), sim.rule().range(), store_.control(), sim.hexagonal())) {
      const Tree cells = tree_of(store_, island, whole.leaf_level());
      parts_.push_back({cells, cells, cells});
    }
    sets_.emplace(parts_.size(), store_.budget());
  }

  Vector<Tree> independent_for(const Motion& motion) {
    for (std::int64_t tick = 0; tick < motion.period; ++tick) step();
    // Two parts are one object if, after a period, one of them lies where the other began.
    const CellList starts = listed(&Part::start);
    for (const ListedCell& cell : listed(&Part::now)) {
      join_near(
          starts,
          {cell.y - *motion.move.dy.to_int64(), cell.x - *motion.move.dx.to_int64(), cell.state},
          0);
    }
    Vector<Tree> trees(store_.budget());
    for (const Part& part : parts_) {
      if (!part.start.empty()) trees.push_back(part.start);
    }
    return trees;
  }

 private:
  // A part that has joined another has handed its cells over, and is empty.
  struct Part {
    Tree start;
    Tree now;
    Tree next;
  };

  // The cells of all parts, each with the number of its part in place of a state.
  CellList listed(Tree Part::*which) {
    CellList all(store_.budget());
    for (const Part& part : parts_) {
      if ((part.*which).empty()) continue;
      for (const ListedCell& cell : cells_of(part.*which))
        all.push_back({cell.y, cell.x, static_cast<int>(&part - parts_.data())});
    }
    std::ranges::sort(all);
    return all;
  }

  void step() {
    const CellList before = listed(&Part::now);
    whole_ = sim_.advance(whole_, 1);
    const CellList together = cells_of(whole_);
    for (bool joined = true; joined;) {
      for (Part& part : parts_) part.next = part.now.empty() ? part.now : sim_.advance(part.now, 1);
      CellList apart = listed(&Part::next);
      for (ListedCell& cell : apart) cell.state = 1;
      CellList wrong(store_.budget());
      std::ranges::set_symmetric_difference(together, apart, std::back_inserter(wrong));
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
    for (Tree Part::*which : {&Part::start, &Part::now})
      parts_[kept].*which =
          united(parts_[kept].*which, std::exchange(parts_[gone].*which, Tree(store_)));
  }

  static constexpr int kNoPart = -1;

  Simulator& sim_;
  Store& store_;
  Tree whole_;
  Vector<Part> parts_;
  std::optional<DisjointSets> sets_;
};

// Islands that all touch may still be several objects, if some are needed only where others would
// do as well. This tries their subsets.
class Splitter {
 public:
  Splitter(Simulator& sim, std::int64_t period) : sim_(sim), period_(period) {}

  std::vector<Tree> objects_in(const Tree& cells) {
    std::vector<Tree> objects;
    std::vector<Tree> islands = islands_of(cells);
    Tree rest = cells;
    while (std::optional<Tree> object = take_object(islands, rest)) objects.push_back(*object);
    objects.push_back(rest);
    return objects;
  }

 private:
  std::vector<Tree> islands_of(const Tree& cells) {
    constexpr std::size_t kMostIslands = 62;
    Store& store = cells.store();
    const auto clusters =
        clusters_of(cells_of(cells), sim_.rule().range(), store.control(), sim_.hexagonal());
    std::vector<Tree> islands;
    for (std::size_t i = 0; i < clusters.size() && clusters.size() <= kMostIslands; ++i) {
      islands.push_back(tree_of(store, clusters[i], cells.leaf_level()));
    }
    return islands;
  }

  // Tries sets of islands from the smallest up, within a limit. They leave `islands` and `whole`.
  std::optional<Tree> take_object(std::vector<Tree>& islands, Tree& whole) {
    constexpr int kMostTries = 4096;
    int tries = 0;
    for (std::size_t size = 1; 2 * size <= islands.size(); ++size) {
      std::vector<bool> chosen(islands.size());
      std::fill_n(chosen.begin(), size, true);
      do {
        if (++tries > kMostTries) return std::nullopt;
        const Tree object = joined(islands, chosen, true);
        if (!sim_.repeats_after(object, period_)) continue;
        const Tree rest = joined(islands, chosen, false);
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

  static Tree joined(const std::vector<Tree>& islands, const std::vector<bool>& chosen,
                     bool which) {
    Tree all(islands.front().store());
    for (std::size_t i = 0; i < islands.size(); ++i) {
      if (chosen[i] == which) all = united(all, islands[i]);
    }
    return all;
  }

  bool independent(Tree one, Tree other, Tree both) {
    if (!sim_.repeats_after(other, period_)) return false;
    for (std::int64_t tick = 0; tick < period_; ++tick) {
      for (Tree* tree : {&one, &other, &both}) *tree = sim_.advance(*tree, 1);
      if (!same_cells(united(one, other), both)) return false;
    }
    return true;
  }

  Simulator& sim_;
  std::int64_t period_;
};

}  // namespace

std::vector<Tree> objects_in(Simulator& sim, const Tree& cells, const Motion& motion) {
  if (motion.period > kLongestPeriod || sim.population(cells) * motion.period > kMostCellTicks)
    return {cells};
  std::vector<Tree> objects;
  for (const Tree& part : IslandRun(sim, cells).independent_for(motion)) {
    std::ranges::copy(Splitter(sim, motion.period).objects_in(part), std::back_inserter(objects));
  }
  return objects;
}

}  // namespace hashlife
