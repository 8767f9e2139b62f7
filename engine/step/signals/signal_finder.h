#pragma once

#include "engine/core/hash_map.h"
#include "engine/kernels/kernel.h"
#include "engine/step/signals/zone.h"
#include "engine/step/way/work.h"
#include "engine/tree/tree.h"

namespace hashlife {

// Finds where a pattern is about to change. It remembers which squares are still, so a second
// search visits only what is new. It serves one rule, and forgets all at a collection.
class SignalFinder : public RootSet {
 public:
  explicit SignalFinder(Store& store)
      : RootSet(store), still_(store.budget()), stop_check_(store.control()) {}

  // Adds a signal, counted from the tree's corner, for each leaf's worth of cells that will change.
  // It stops and returns false once there are more than `most`.
  bool find(const Tree& tree, const Kernel& kernel, std::size_t most, Signals& signals, Work& work);

  void forget_dead(const Marker& /*marker*/, ParallelFor /*parallel_for*/) override {
    still_.clear();
  }

 private:
  struct Search {
    const Kernel& kernel;
    std::size_t most;
    Signals& signals;
    Work& work;
  };

  void look(const Search& search, const Quad& four, int level, std::int64_t x, std::int64_t y);
  void look_at_leaves(const Search& search, const Quad& four, std::int64_t x, std::int64_t y) const;

  HashMap<Quad, bool> still_;
  StopCheck stop_check_;
};

}  // namespace hashlife
