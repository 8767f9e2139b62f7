#include "engine/analysis/ash.h"

#include <algorithm>
#include <limits>
#include <map>
#include <vector>

#include "engine/tree/edit.h"

namespace hashlife {
namespace {

constexpr std::int64_t kMostCells = std::int64_t{1} << 23;

// In cost units.
constexpr double kListedCellCost = 2;
constexpr double kTrailCellCost = 0.125;

// Small steps at first keep common groups, such as the halves of a beacon, from taking in
// strangers.
std::int64_t wider(std::int64_t margin) {
  return margin < 6 ? margin + (margin + 1) / 2 : margin * 3;
}

void absorb(CellList& cells, CellList& more) {
  cells.insert(cells.end(), more.begin(), more.end());
  more.clear();
}

}  // namespace

bool Ash::take_apart(const Tree& tree, std::int64_t scale, bool stays) {
  calm_ = 0;
  const BigInt population = sim_->population(tree);
  if (population > std::min(kMostCells, most_listed_cells(store_->budget())) ||
      !in_listing_range(tree.square())) {
    return false;
  }
  sim_->charge(kListedCellCost * population.approximately());
  scale_ = scale;
  return prove_apart(first_clusters(tree, stays));
}

bool Ash::take_apart(const CellList& cells, std::int64_t scale) {
  calm_ = 0;
  scale_ = scale;
  return prove_apart(clusters_in(cells));
}

bool Ash::identify_groups(const CellList& cells, std::int64_t scale) {
  scale_ = scale;
  Vector<Cluster> clusters = as_clusters(clusters_in(cells));
  if (!identify_all(clusters)) return false;
  keep_groups(clusters);
  return true;
}

bool Ash::prove_apart(Vector<CellList> lists) {
  Vector<Cluster> clusters = as_clusters(std::move(lists));
  for (Contact contact = Contact::kJoined; contact == Contact::kJoined;) {
    if (!identify_all(clusters)) return false;
    contact = join_neighbours(clusters);
    if (contact == Contact::kCollision) return false;
  }
  if (const auto time = time_to_contact(clusters)) {
    calm_ = *time;
    return false;
  }
  keep_groups(clusters);
  return true;
}

Vector<Ash::Cluster> Ash::as_clusters(Vector<CellList> lists) const {
  Vector<Cluster> clusters(store_->budget());
  clusters.reserve(lists.size());
  for (CellList& cells : lists) {
    const Rect box = box_of(cells);
    clusters.push_back({std::move(cells), nullptr, box});
  }
  return clusters;
}

bool Ash::identify_all(Vector<Cluster>& clusters) {
  for (Cluster& cluster : clusters) {
    if (!cluster.cells.empty() && cluster.shape == nullptr && !identify(cluster, clusters))
      return false;
  }
  std::erase_if(clusters, [](const Cluster& cluster) { return cluster.cells.empty(); });
  return true;
}

void Ash::keep_groups(std::span<const Cluster> clusters) {
  parts_.clear();
  groups_.clear();
  groups_.reserve(clusters.size());
  for (const auto& [cells, shape, space] : clusters)
    groups_.push_back({shape, cells.front().x, cells.front().y});
}

const std::vector<PeriodicPart>& Ash::parts() {
  if (parts_.empty()) {
    std::map<std::tuple<std::int64_t, BigInt, BigInt>, CellList> alike;
    for (const PlacedShape& group : groups_) {
      const auto& [period, move, envelope] = group.shape->motion;
      group.append_cells(
          *sim_, 0, alike.try_emplace({period, move.dx, move.dy}, store_->budget()).first->second);
    }
    for (auto& [motion, cells] : alike) {
      std::ranges::sort(cells);
      const auto& [period, dx, dy] = motion;
      parts_.push_back({sim_->tree_of(cells), {period, {dx, dy}}});
    }
  }
  return parts_;
}

Tree Ash::before(const BigInt& ticks) {
  return cells_at(parts(), -ticks, Grid(), sim_->advancer());
}

CellList Ash::listed_before(std::int64_t ticks) {
  CellList all(store_->budget());
  all.reserve(population_before(ticks));
  for (const PlacedShape& group : groups_) group.append_cells(*sim_, -ticks, all);
  std::ranges::sort(all);
  return all;
}

std::int64_t Ash::population_before(std::int64_t ticks) {
  std::int64_t population = 0;
  for (const PlacedShape& group : groups_) population += std::ssize(group.phase(*sim_, -ticks));
  return population;
}

Vector<CellList> Ash::clusters_in(const CellList& cells) const {
  return clusters_of(cells, 2 * sim_->range(), store_->control());
}

// The parts of an oscillator may lie far apart at any one time, but their trails meet.
Vector<CellList> Ash::first_clusters(const Tree& tree, bool stays) {
  constexpr std::int64_t kLongestTrail = 1024;
  constexpr std::int64_t kMostTrailCells = std::int64_t{1} << 22;

  const Rect box = bounding_box(tree).value_or(Rect());
  const std::int64_t room = most_listed_cells(store_->budget());
  if (!stays || box.width * box.height > std::min(kMostTrailCells, room))
    return clusters_in(cells_of(tree));
  const CellList now = cells_of(tree);
  // Jumps lean each way in turn, so every other tick has its squares in the same places, and is
  // quick to add.
  std::array trails = {Tree(*store_), tree};
  Tree later = tree;
  for (std::int64_t tick = 0; tick < std::min(scale_, kLongestTrail); ++tick) {
    sim_->charge(kTrailCellCost * static_cast<double>(now.size()));
    later = sim_->advance(later, 1);
    trails[tick % 2] = united(later, trails[tick % 2]);
  }
  Vector<CellList> clusters = clusters_in(cells_of(united(trails[0], trails[1])));
  for (CellList& cells : clusters) {
    std::erase_if(cells,
                  [&](const ListedCell& cell) { return !std::ranges::binary_search(now, cell); });
  }
  std::erase_if(clusters, [](const CellList& cells) { return cells.empty(); });
  return clusters;
}

// Cells that do not repeat alone may be part of something larger, so they take in their neighbours.
bool Ash::identify(Cluster& cluster, std::span<Cluster> all) {
  std::int64_t margin = 2 * sim_->range();
  for (;;) {
    if (!std::ranges::is_sorted(cluster.cells)) std::ranges::sort(cluster.cells);
    cluster.shape = sim_->shape_of(cluster.cells, scale_);
    if (cluster.shape != nullptr) break;
    const Rect box = box_of(cluster.cells);
    for (const std::size_t size = cluster.cells.size(); cluster.cells.size() == size;
         margin = wider(margin)) {
      if (margin > scale_) return false;
      sim_->charge(static_cast<double>(all.size()) / 4);
      const Rect around = box.widened(margin);
      for (Cluster& other : all) {
        if (&other != &cluster && overlap(around, other.space)) absorb(cluster.cells, other.cells);
      }
    }
  }
  cluster.space =
      cluster.shape->motion.envelope.moved(cluster.cells.front().x, cluster.cells.front().y);
  return true;
}

// Boxes often meet where the cells do not. Joining those clusters would make ever new shapes.
bool Ash::trails_stay_apart(const Cluster& one, const Cluster& other) const {
  constexpr std::size_t kMostPairs = 4096;
  if (one.shape == nullptr) return false;
  const CellList& near = one.shape->trail;
  const CellList& far = other.shape->trail;
  if (near.empty() || far.empty() || near.size() * far.size() > kMostPairs) return false;
  const std::int64_t dx = other.cells.front().x - one.cells.front().x;
  const std::int64_t dy = other.cells.front().y - one.cells.front().y;
  std::int64_t nearest = std::numeric_limits<std::int64_t>::max();
  for (const ListedCell& a : near) {
    for (const ListedCell& b : far)
      nearest = std::min(nearest, std::max(std::abs(b.x + dx - a.x), std::abs(b.y + dy - a.y)));
  }
  return nearest > std::int64_t{2} * sim_->range();
}

// A sweep along the longer side finds the envelopes that are within sight of one cell.
Ash::Contact Ash::join_neighbours(std::span<Cluster> clusters) {
  constexpr double kComparisonCost = 0.1;
  Rect all = clusters.empty() ? Rect() : clusters.front().space;
  for (const Cluster& cluster : clusters) all = hull(all, cluster.space);
  const auto start = all.width >= all.height ? &Rect::x : &Rect::y;
  const auto size = all.width >= all.height ? &Rect::width : &Rect::height;
  std::ranges::sort(clusters, {}, [&](const Cluster& cluster) { return cluster.space.*start; });
  Contact contact = Contact::kNone;
  StopCheck stop_check(store_->control());
  for (auto one = clusters.begin(); one != clusters.end(); ++one) {
    if (one->cells.empty()) continue;
    const Rect around = one->space.widened(2 * sim_->range());
    const BigInt end = around.*start + around.*size;
    const Motion& motion = one->shape->motion;
    auto other = one + 1;
    for (; other != clusters.end() && other->space.*start < end; ++other) {
      stop_check.poll();
      if (other->cells.empty() || !overlap(around, other->space)) continue;
      if (!motion.same_velocity(other->shape->motion)) return Contact::kCollision;
      if (trails_stay_apart(*one, *other)) continue;
      absorb(one->cells, other->cells);
      one->shape = nullptr;
      contact = Contact::kJoined;
    }
    sim_->charge(kComparisonCost * static_cast<double>(other - one));
  }
  return contact;
}

// Groups of one velocity have been shown to stay apart, so they count as one fleet.
std::optional<BigInt> Ash::time_to_contact(std::span<const Cluster> clusters) const {
  std::vector<Motion> fleets;
  for (const Cluster& cluster : clusters) {
    const Motion& own = cluster.shape->motion;
    const auto fleet = std::ranges::find_if(
        fleets, [&](const Motion& motion) { return motion.same_velocity(own); });
    if (fleet == fleets.end()) {
      fleets.push_back({own.period, own.move, cluster.space});
    } else {
      fleet->envelope = hull(fleet->envelope, cluster.space);
    }
  }
  return time_apart(fleets, Grid(), sim_->range());
}

BigInt Ash::period() const {
  BigInt period = 1;
  for (const PlacedShape& group : groups_) {
    if (group.shape->motion.period != 1) period = lcm(period, group.shape->motion.period);
  }
  return period;
}

std::optional<Displacement> Ash::move() const {
  const Motion& first = groups_.front().shape->motion;
  for (const PlacedShape& group : groups_) {
    if (!group.shape->motion.same_velocity(first)) return std::nullopt;
  }
  const BigInt periods = period() / first.period;
  return Displacement{first.move.dx * periods, first.move.dy * periods};
}

}  // namespace hashlife
