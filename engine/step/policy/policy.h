#pragma once

#include <array>
#include <memory>
#include <vector>

#include "engine/step/way/stepper.h"

namespace hashlife {

// What a policy may ask about the pattern. Each answer takes some work, and changes nothing.
class PatternProbe {
 public:
  virtual ~PatternProbe() = default;

  struct Leaves {
    double count = 0;
    double repeats = 0;  // About how many of them equal an earlier one.
  };

  [[nodiscard]] virtual int level() const = 0;
  // Counts the leaves that hold cells, for as long as `go_on` is true of the counts so far. The
  // level must be below 63.
  virtual Leaves leaves(absl::FunctionRef<bool(const Leaves&)> go_on) = 0;
  // As far_apart_boxes().
  virtual std::vector<Rect> parts() = 0;
  // As StreamLife::passing_shares().
  virtual std::array<double, kAxes.size()> passing_shares(double most_wasted) = 0;
};

// Where a run stands.
struct Situation {
  const BigInt& left;  // The generations to the goal.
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
