#pragma once

#include "engine/step/policy/pattern_probe.h"

namespace hashlife {

// Where a run stands.
struct Situation {
  const BigInt& left;   // The generations to the goal.
  const BigInt& asked;  // The generations that this call of the driver was asked for.
  const Kernel& kernel;
  // The cost that the caller would like between two whole generations.
  double gap;
  PatternProbe& pattern;
};

// Chooses the next way of stepping, its limit and its allowance, from what has happened so far. It
// touches no tree, and cannot make an answer wrong: only slow. One policy follows one pattern.
class Policy {
 public:
  virtual ~Policy() = default;

  // The limit must be from 1 to the generations left.
  virtual Order next(const Situation& now) = 0;
  // Hears how the order went. `now` is after the stretch.
  virtual void note(const Order& order, const Outcome& outcome, const Situation& now) = 0;
  // Hears that the order ran out of memory. If it returns true, the driver frees what it can and
  // asks for the next. Otherwise the run fails.
  virtual bool retry(const Order& order) = 0;
};

}  // namespace hashlife
