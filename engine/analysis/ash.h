#pragma once

#include <optional>
#include <span>

#include "engine/analysis/simulator.h"

namespace hashlife {

// A pattern taken apart into groups of cells that each repeat, and that are proved never to meet.
class Ash {
 public:
  explicit Ash(Simulator& sim) : sim_(&sim), store_(&sim.store()), groups_(store_->budget()) {}

  // False unless that can be done with groups whose periods and gaps are within `scale`. `stays`
  // tells that the pattern has not been spreading.
  bool take_apart(const Tree& tree, std::int64_t scale, bool stays = false);
  bool take_apart(const CellList& cells, std::int64_t scale);
  // The same without the proof: the groups each repeat when alone, but may meet.
  bool identify_groups(const CellList& cells, std::int64_t scale);

  // After a failure: if every group repeats, the ticks before any two can meet, and otherwise 0.
  [[nodiscard]] const BigInt& calm() const { return calm_; }

  // These are for after a success.
  [[nodiscard]] std::span<const PlacedShape> groups() const { return groups_; }
  [[nodiscard]] BigInt period() const;
  // How far the whole moves in that period; nothing unless all groups move together.
  [[nodiscard]] std::optional<Displacement> move() const;
  // The groups of each period and move together. They have no envelopes.
  const std::vector<PeriodicPart>& parts();
  // The groups that many ticks earlier, had they always been alone.
  Tree before(const BigInt& ticks);
  // The same for a small pattern, as Simulator::advance() takes it. Groups may then overlap, and
  // such cells are listed and counted twice.
  CellList listed_before(std::int64_t ticks);
  std::int64_t population_before(std::int64_t ticks);

 private:
  struct Cluster {
    CellList cells;  // None once it has joined another.
    const Shape* shape = nullptr;
    Rect space;  // Its box, or once it has a shape its envelope.
  };

  [[nodiscard]] Vector<CellList> clusters_in(const CellList& cells) const;
  Vector<CellList> first_clusters(const Tree& tree, bool stays);
  bool prove_apart(Vector<CellList> lists);
  Vector<Cluster> as_clusters(Vector<CellList> lists) const;
  bool identify_all(Vector<Cluster>& clusters);
  void keep_groups(std::span<const Cluster> clusters);

  bool identify(Cluster& cluster, std::span<Cluster> all);
  enum class Contact : std::uint8_t { kNone, kJoined, kCollision };
  [[nodiscard]] bool trails_stay_apart(const Cluster& one, const Cluster& other) const;
  Contact join_neighbours(std::span<Cluster> clusters);
  [[nodiscard]] std::optional<BigInt> time_to_contact(std::span<const Cluster> clusters) const;

  Simulator* sim_;
  Store* store_;
  std::int64_t scale_ = 0;
  BigInt calm_;
  Vector<PlacedShape> groups_;
  std::vector<PeriodicPart> parts_;  // Empty until parts() is first called.
};

}  // namespace hashlife
