#pragma once

#include "engine/kernels/kernel.h"
#include "engine/step/hashing/memo_table.h"
#include "engine/step/signals/zone.h"
#include "engine/step/way/work.h"
#include "engine/tree/tree.h"

namespace hashlife {

// Finds where a pattern is about to change, under one rule. It remembers which squares are still,
// so a second search visits little but what is new.
class SignalFinder : public RootSet {
 public:
  struct Search {
    const Kernel& kernel;
    std::size_t most_signals;
    double allowance;
    // Gets one for each piece of a leaf's size in which cells will change, counted from the tree's
    // corner.
    Signals& signals;
    Work& work;

    [[nodiscard]] bool within_limits() const {
      return signals.size() <= most_signals && work.cost <= allowance;
    }
  };

  explicit SignalFinder(Store& store)
      : RootSet(store), still_(store, store.budget().limit() / 16), stop_check_(store.control()) {}

  // False if it has stopped at one of the search's limits.
  bool find(const Tree& tree, const Search& search);

  void forget_dead(const Marker& /*marker*/, ParallelFor /*parallel_for*/) override {
    still_.clear();
  }

 private:
  void look(const Search& search, const Quad& four, int level, std::int64_t x, std::int64_t y);
  void look_at_leaves(const Search& search, const Quad& four, std::int64_t x, std::int64_t y) const;

  MemoTable still_;  // Only its keys matter.
  StopCheck stop_check_;
};

}  // namespace hashlife
