#pragma once

#include <absl/container/node_hash_map.h>

#include <bitset>
#include <map>
#include <optional>

#include "engine/analysis/analysis.h"
#include "engine/analysis/cell_list.h"
#include "engine/step/periods/parts.h"

namespace hashlife {

class Simulator;

// A group of cells that repeats when it is alone.
struct Shape {
  CellList cells;  // The first is at (0, 0).
  Motion motion;
  // If it stays in place with period 1 or 2: each cell that is ever live. Otherwise empty.
  CellList trail;
  // What has been worked out about it so far: the objects that it splits into, what it is as one
  // object, and its cells at some ticks of its first period.
  mutable std::optional<std::vector<Object>> objects;
  mutable std::optional<Object> as_one_object;
  mutable std::map<std::int64_t, CellList> phases;
};

// A shape with its first cell at (x, y). The ticks below may be negative.
struct PlacedShape {
  // Its cells so many ticks later, but for the move of the whole periods and for its place.
  const CellList& phase(Simulator& sim, std::int64_t ticks) const;
  void append_cells(Simulator& sim, std::int64_t ticks, CellList& all) const;

  const Shape* shape;
  std::int64_t x;
  std::int64_t y;
};

// Remembers which groups of cells repeat, and which do not. Most of any ash is the same few
// shapes, so it lasts from one pattern to the next.
class ShapeCache {
 public:
  explicit ShapeCache(Budget& budget) : key_(budget), bytes_(budget) {}

  // A large group that does not repeat is forgotten if it is part of chaos, which never comes back.
  // A machine has the same groups in many places.
  enum class PartOf : std::uint8_t { kChaos, kMachine };

  // Null unless the cells repeat within about `scale` ticks. The answer does not depend on what was
  // asked before. It is valid until trim().
  const Shape* shape_of(Simulator& sim, const CellList& cells, std::int64_t scale,
                        PartOf part_of = PartOf::kChaos);

  // The shape of these cells, if it is a spaceship that has been met before.
  const Shape* known_ship(const CellList& cells);
  // False if no such ship has that many cells. It is far quicker to ask.
  [[nodiscard]] bool may_know_ship(std::size_t cells) const {
    return cells < ship_sizes_.size() && ship_sizes_[cells];
  }

  // Keeps the memory small, by forgetting the shapes that have seldom been asked for.
  void trim();

 private:
  struct Entry {
    std::optional<Shape> shape;
    // The least scale at which the shape is found. Without one, the greatest at which it was not.
    std::int64_t scale = 0;
    bool used_again = false;
  };
  struct Hash {
    std::size_t operator()(const CellList& cells) const;
  };

  Entry examine(Simulator& sim, const CellList& cells, std::int64_t scale);
  void set_key(const CellList& cells);

  absl::node_hash_map<CellList, Entry, Hash> entries_;
  std::size_t cells_ = 0;  // In all the keys.
  std::bitset<32> ship_sizes_;
  CellList key_;
  Charge bytes_;
};

}  // namespace hashlife
