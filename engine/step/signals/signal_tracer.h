#pragma once

#include "engine/step/signals/signal_finder.h"
#include "engine/step/signals/zone_recursion.h"
#include "engine/step/way/stepper.h"

namespace hashlife {

// Signal tracing (see zone_recursion.h) as a way of stepping. It goes whole ticks, and nowhere if
// the pattern has too many signals or the rule has B0 or a range above 1.
class SignalTracer {
 public:
  struct Count {
    // One for each piece of a leaf's size in which cells are about to change.
    std::optional<std::size_t> signals;
    double cost = 0;
  };
  // It counts none if there are more than `most`, if the allowance or the memory runs out, or if
  // the rule does not allow tracing.
  Count count(const Tree& tree, const Kernel& kernel, std::size_t most, double allowance);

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

  bool find(const Tree& tree, const SignalFinder::Search& search);

  std::optional<Learnt> learnt_;
};

}  // namespace hashlife
