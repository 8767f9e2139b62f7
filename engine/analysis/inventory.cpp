#include "engine/analysis/inventory.h"

#include <algorithm>

#include "engine/analysis/objects.h"
#include "engine/step/periods/far_apart.h"

namespace hashlife {
namespace {

// Unlike Ash, this goes on past cells that do not repeat, and leaves their neighbours as they were.
class Inventory {
 public:
  Inventory(Simulator& sim, const CellList& cells, std::int64_t longest_period)
      : sim_(sim),
        longest_period_(longest_period),
        clusters_(clusters_of(cells, 2 * sim.range(), sim.store().control())),
        owners_(sim.store().budget()),
        shapes_(sim.store().budget()) {
    for (const CellList& cluster : clusters_) {
      for (const ListedCell& cell : cluster)
        owners_.push_back({cell.y, cell.x, static_cast<int>(shapes_.size())});
      shapes_.push_back(shape_of(cluster));
    }
    std::ranges::sort(owners_);
  }

  void add_to(std::vector<Object>& objects, const BigInt& x, const BigInt& y) {
    for (std::size_t i = 0; i < clusters_.size(); ++i) {
      if (shapes_[i] == nullptr && !clusters_[i].empty()) try_with_neighbours(i);
    }
    for (std::size_t i = 0; i < clusters_.size(); ++i) {
      const CellList& cells = clusters_[i];
      if (cells.empty()) continue;
      if (shapes_[i] == nullptr) {
        objects.push_back({box_of(cells).moved(x, y)});
        continue;
      }
      for (const Object& object : objects_of(sim_, *shapes_[i]))
        objects.emplace_back(object).box =
            object.box.moved(x + cells.front().x, y + cells.front().y);
    }
  }

 private:
  const Shape* shape_of(const CellList& cells) {
    return sim_.shapes().shape_of(sim_, cells, longest_period_, ShapeCache::PartOf::kMachine);
  }

  // The parts of an oscillator may lie apart.
  void try_with_neighbours(std::size_t index) {
    constexpr std::size_t kMostJoined = 2048;
    std::vector<std::size_t> members = {index};
    CellList all = clusters_[index];
    for (const int margin : {3, 4, 6, 6, 10, 16}) {
      const std::size_t before = members.size();
      each_owner_near(box_of(all).widened(margin * sim_.range()), [&](std::size_t other) {
        if (all.size() > kMostJoined || std::ranges::count(members, other) > 0) return;
        members.push_back(other);
        all = united(all, clusters_[other]);
      });
      if (all.size() > kMostJoined) return;
      const Shape* shape = members.size() > before ? shape_of(all) : nullptr;
      if (shape == nullptr) continue;
      for (const std::size_t member : members) clusters_[member].clear();
      for (const ListedCell& cell : all)
        std::ranges::lower_bound(owners_, ListedCell{cell.y, cell.x, 0})->state =
            static_cast<int>(index);
      clusters_[index] = all;
      shapes_[index] = shape;
      return;
    }
  }

  void each_owner_near(const Rect& box, absl::FunctionRef<void(std::size_t)> visit) const {
    const std::int64_t west = *box.x.to_int64();
    const std::int64_t east = *(box.x + box.width).to_int64();
    for (std::int64_t y = *box.y.to_int64(); y < box.y + box.height; ++y) {
      for (auto cell = std::ranges::lower_bound(owners_, ListedCell{y, west, 0});
           cell != owners_.end() && cell->y == y && cell->x < east; ++cell)
        visit(static_cast<std::size_t>(cell->state));
    }
  }

  Simulator& sim_;
  std::int64_t longest_period_;
  Vector<CellList> clusters_;  // One that has joined another is empty.
  CellList owners_;  // All the cells, with the number of their cluster in place of a state.
  Vector<const Shape*> shapes_;
};

void add_objects(Simulator& sim, const Tree& tree, std::int64_t longest_period,
                 std::vector<Object>& objects) {
  const auto box = bounding_box(tree);
  if (!box) return;
  if (in_listing_range(box->moved(-box->x, -box->y)))
    return Inventory(sim, cells_of(tree.moved(-box->x, -box->y)), longest_period)
        .add_to(objects, box->x, box->y);
  const std::vector<Rect> parts = far_apart_boxes(tree, Grid());
  if (parts.size() == 1)
    throw Error(Failure::kFile,
                "the pattern is too evenly spread over more than 2^60 cells; crop it first");
  for (const Rect& part : parts)
    add_objects(sim, trimmed(cropped(tree, part)), longest_period, objects);
}

}  // namespace

std::vector<Object> inventory_of(Simulator& sim, const Tree& tree, std::int64_t longest_period) {
  if (sim.population(tree) > most_listed_cells(sim.store().budget())) Budget::exhausted();
  std::vector<Object> objects;
  add_objects(sim, tree, longest_period, objects);
  std::ranges::stable_sort(
      objects, {}, [](const Object& object) { return std::tie(object.box.y, object.box.x); });
  return objects;
}

}  // namespace hashlife
