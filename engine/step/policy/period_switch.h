#pragma once

#include "engine/step/policy/policy.h"

namespace hashlife {

// Decides when to look for periods, for how long, and when to skip those that are known.
class PeriodSwitch {
 public:
  // A skip or a search, if one is due. The caller fills in the way for its experiments.
  std::optional<Order> next(const Situation& now);
  // The ship probe, which is tried once, before the first jump.
  std::optional<Order> probe(const Situation& now);
  // The cost after which a stretch should end, so that a search gets its chance.
  [[nodiscard]] double wanted_cost(const Situation& now) const;

  // For the orders above, and for all others.
  void note_own(const Order& order, const Outcome& outcome);
  void note_other(const Order& order, const Outcome& outcome, const Situation& now);
  void give_up() {
    given_up_ = true;
    known_period_.reset();
  }

 private:
  enum class Trend : std::uint8_t { kGrows, kStays, kTravels };

  // How many times the generations stepped could double before the goal, less the few that do not
  // count.
  [[nodiscard]] int doublings_to_go(const BigInt& left) const;
  void measure_trend(PatternProbe& pattern);

  bool given_up_ = false;
  bool probed_ = false;
  std::optional<BigInt> known_period_;
  bool stuck_ = false;  // The last order was to skip, and went nowhere.

  BigInt stepped_;   // The generations since the last skip.
  double cost_ = 0;  // Of all other stretches.
  double credit_ = 0;
  double cost_at_restart_ = 0;
  bool at_edges_ = false;  // The last stretch was held back by the edges of a bounded grid.
  std::int64_t edge_stride_ = 1;
  std::int64_t search_stride_ = 1;

  Trend trend_ = Trend::kGrows;
  std::vector<Rect> boxes_;
  int measure_at_bits_ = 0;
};

}  // namespace hashlife
