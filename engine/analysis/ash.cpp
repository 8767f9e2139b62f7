#include "engine/analysis/ash.h"

#include <algorithm>
#include <vector>

#include "engine/tree/edit.h"

namespace hashlife {
namespace {

constexpr std::int64_t kMostCells = std::int64_t{1} << 23;
// The memory for one known shape, with its node in the map.
constexpr std::size_t kEntryBytes = 384;
// In cost units.
constexpr double kListedCellCost = 2;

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
  Vector<Cluster> clusters(store_->budget());
  for (CellList& cells : first_clusters(tree, stays)) {
    const Rect box = box_of(cells);
    clusters.push_back({std::move(cells), nullptr, box});
  }
  for (Contact contact = Contact::kJoined; contact == Contact::kJoined;) {
    for (Cluster& cluster : clusters) {
      if (!cluster.cells.empty() && cluster.shape == nullptr && !identify(cluster, clusters))
        return false;
    }
    std::erase_if(clusters, [](const Cluster& cluster) { return cluster.cells.empty(); });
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

void Ash::keep_groups(std::span<Cluster> clusters) {
  groups_.clear();
  std::map<std::tuple<std::int64_t, BigInt, BigInt>, CellList> alike;
  for (Cluster& cluster : clusters) {
    groups_.push_back(cluster.shape);
    const auto& [period, move, envelope] = cluster.shape->motion;
    absorb(alike.try_emplace({period, move.dx, move.dy}, store_->budget()).first->second,
           cluster.cells);
  }
  parts_.clear();
  for (auto& [motion, cells] : alike) {
    std::ranges::sort(cells);
    const auto& [period, dx, dy] = motion;
    parts_.push_back({tree_of(*store_, cells, sim_->rule().leaf_level()), {period, {dx, dy}}});
  }
}

// The parts of an oscillator may lie far apart at any one time, but their trails meet.
Vector<CellList> Ash::first_clusters(const Tree& tree, bool stays) {
  constexpr std::int64_t kLongestTrail = 1024;
  constexpr std::int64_t kMostTrailCells = std::int64_t{1} << 22;
  const auto clusters_in = [&](const Tree& cells) {
    return clusters_of(cells_of(cells), 2 * sim_->range(), store_->control());
  };
  const Rect box = bounding_box(tree).value_or(Rect());
  const std::int64_t room = most_listed_cells(store_->budget());
  if (!stays || box.width * box.height > std::min(kMostTrailCells, room)) return clusters_in(tree);
  Tree trail = tree;
  Tree later = tree;
  for (std::int64_t tick = 0; tick < std::min(scale_, kLongestTrail); ++tick) {
    later = sim_->advance(later, 1);
    trail = united(later, trail);
  }
  const CellList now = cells_of(tree);
  Vector<CellList> clusters = clusters_in(united(trail, tree));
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
    std::ranges::sort(cluster.cells);
    cluster.shape = shape_of(cluster.cells);
    if (cluster.shape != nullptr) break;
    const Rect box = box_of(cluster.cells);
    for (const std::size_t size = cluster.cells.size(); cluster.cells.size() == size; margin *= 3) {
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

const Ash::Shape* Ash::shape_of(const CellList& cells) {
  CellList key = cells;
  for (ListedCell& cell : key)
    cell = {cell.y - cells.front().y, cell.x - cells.front().x, cell.state};
  if (const auto known = shapes_.find(key); known != shapes_.end()) return &known->second;
  const Tree tree = tree_of(*store_, key, sim_->rule().leaf_level());
  const auto motion = motion_alone(tree);
  if (!motion) return nullptr;
  bytes_.add(kEntryBytes);
  return &shapes_.try_emplace(std::move(key), Shape{tree, *motion}).first->second;
}

// Gives up on cells that spread far, as most do.
std::optional<Motion> Ash::motion_alone(const Tree& tree) {
  constexpr std::int64_t kLooks = 1024;
  const Rect box = *bounding_box(tree);
  const BigInt widest = (box.width + box.height + 16 * sim_->range()) * 2;
  for (PeriodSearch search = sim_->search_from(tree); search.furthest().generation <= scale_;) {
    if (const auto repeat = search.step(sim_->advancer())) {
      const auto least = sim_->least_period(tree, repeat->period);
      if (!least) break;
      return with_envelope(*least, tree, Grid(), sim_->range(), kLooks, sim_->advancer());
    }
    const auto now = bounding_box(search.furthest().tree);
    if (!now || now->width + now->height > widest) break;
  }
  return std::nullopt;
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
  for (const PeriodicPart& part : parts_) period = lcm(period, part.motion.period);
  return period;
}

std::optional<Displacement> Ash::move() const {
  const Motion& first = parts_.front().motion;
  for (const PeriodicPart& part : parts_) {
    if (!part.motion.same_velocity(first)) return std::nullopt;
  }
  const BigInt periods = period() / first.period;
  return Displacement{first.move.dx * periods, first.move.dy * periods};
}

}  // namespace hashlife
