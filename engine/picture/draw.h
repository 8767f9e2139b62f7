#pragma once

#include "engine/core/hash_map.h"
#include "engine/picture/palette.h"
#include "engine/picture/viewport.h"
#include "engine/tree/tree.h"

namespace hashlife {

// Computes the fraction of a square's cells that are occupied. Results are cached by Id, so they
// are valid only until the store's next garbage collection.
class Densities {
 public:
  explicit Densities(Store& store) : store_(&store), known_(Allocator<Id>(store.budget())) {}

  // Above 0 for any square that is not empty, however large.
  double of(Id id, int leaf_level);

 private:
  Store* store_;
  HashMap<Id, double> known_;
};

// Draws the tree, and walks it only down to the size of a pixel. Zoomed in, a pixel shows the state
// of its cell. Zoomed out, it shows the density of its cells, on a scale where even one cell is
// visible.
Image draw(const Tree& tree, const Look& look, const Viewport& viewport, Theme theme,
           Densities& densities);

}  // namespace hashlife
