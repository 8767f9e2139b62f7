#pragma once

#include "engine/step/signals/signal_finder.h"
#include "engine/step/signals/zone_recursion.h"
#include "engine/step/way/stepper.h"

namespace hashlife {

// Signal tracing (see zone_recursion.h) as a way of stepping. It goes whole ticks, and nowhere if
// the pattern has too many signals or the rule has B0 or a range above 1.
class SignalTracer {
 public:
  // The leaves' worth of cells that are about to change. Nothing if they are more than `most`, or
  // if signals cannot be traced at all.
  std::optional<std::size_t> count(const Tree& tree, const Kernel& kernel, std::size_t most);

  Stretch advance(const Start& start, const Order& order);
  // Lets go of all that it has learnt.
  void forget() { learnt_.reset(); }

 private:
  // All that it knows, which holds for one rule.
  struct Learnt {
    Learnt(Store& store, const Kernel& kernel)
        : finder(store), recursion(store, kernel.for_bytes()) {}

    SignalFinder finder;
    ZoneRecursion recursion;
  };

  bool find(const Tree& tree, const Kernel& kernel, std::size_t most, Signals& signals, Work& work);

  std::optional<Learnt> learnt_;
};

}  // namespace hashlife
