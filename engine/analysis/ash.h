#pragma once

#include <map>
#include <optional>
#include <span>

#include "engine/analysis/cell_list.h"
#include "engine/analysis/simulator.h"

namespace hashlife {

// A pattern taken apart into groups of cells that each repeat, and that are proved never to meet.
class Ash {
 public:
  // Its first cell is at (0, 0).
  using Shape = PeriodicPart;

  Ash(Simulator& sim, Store& store)
      : sim_(&sim), store_(&store), groups_(store.budget()), bytes_(store.budget()) {}

  // False unless that can be done with groups whose periods and gaps are within `scale`. `stays`
  // tells that the pattern has not been spreading.
  bool take_apart(const Tree& tree, std::int64_t scale, bool stays = false);

  // After a failure: if every group repeats, the ticks before any two can meet, and otherwise 0.
  [[nodiscard]] const BigInt& calm() const { return calm_; }

  // These are for after a success.
  [[nodiscard]] std::span<const Shape* const> groups() const { return groups_; }
  [[nodiscard]] BigInt period() const;
  // How far the whole moves in that period; nothing unless all groups move together.
  [[nodiscard]] std::optional<Displacement> move() const;
  // The groups that many ticks earlier, had they always been alone.
  Tree before(const BigInt& ticks) { return cells_at(parts_, -ticks, Grid(), sim_->advancer()); }

 private:
  struct Cluster {
    CellList cells;  // None once it has joined another.
    const Shape* shape = nullptr;
    Rect space;  // Its box, or once it has a shape its envelope.
  };

  Vector<CellList> first_clusters(const Tree& tree, bool stays);
  const Shape* shape_of(const CellList& cells);
  std::optional<Motion> motion_alone(const Tree& tree);
  bool identify(Cluster& cluster, std::span<Cluster> all);
  enum class Contact : std::uint8_t { kNone, kJoined, kCollision };
  Contact join_neighbours(std::span<Cluster> clusters);
  [[nodiscard]] std::optional<BigInt> time_to_contact(std::span<const Cluster> clusters) const;
  void keep_groups(std::span<Cluster> clusters);

  Simulator* sim_;
  Store* store_;
  std::int64_t scale_ = 0;
  BigInt calm_;
  std::map<CellList, Shape> shapes_;
  Vector<const Shape*> groups_;
  std::vector<PeriodicPart> parts_;  // The groups of each period and move together.
  Charge bytes_;
};

}  // namespace hashlife
