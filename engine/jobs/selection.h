#pragma once

#include <functional>

#include "engine/api/universe.h"
#include "engine/jobs/generations.h"

namespace hashlife {

// The cells that a query is about. The whole pattern still runs.
struct Selection {
  [[nodiscard]] bool is_everything() const { return !region && !live; }
  [[nodiscard]] Pattern of(const Pattern& pattern) const;

  std::optional<Rect> region;
  bool live = false;  // As for Pattern::live().
};

// A test of a population, such as "population>0".
struct Condition {
  enum class Relation : std::uint8_t { kBelow, kEqual, kAbove };

  // Throws Failure::kUsage.
  static Condition parse(const std::string& text);

  [[nodiscard]] bool holds(const BigInt& population) const;
  [[nodiscard]] std::string str() const;

  Relation relation = Relation::kAbove;
  BigInt count;
};

// The whole pattern at the first of the generations at which the condition holds for the selected
// cells. Nothing if there is none. It passes over the spans in which a region does not change, and
// finds a death by bisection. `watch` is for each stretch that it does run.
std::optional<Pattern> first_where(const Pattern& start, const Generations& generations,
                                   const Selection& selection, const Condition& condition,
                                   const Watch& watch = {});

// The error for a condition that holds at none of the generations.
Error never_met(const Condition& condition, const Generations& generations, const Pattern& start);

}  // namespace hashlife
