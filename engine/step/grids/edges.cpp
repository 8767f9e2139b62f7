#include "engine/step/grids/edges.h"

#include "engine/step/way/costs.h"
#include "engine/tree/edit.h"

namespace hashlife {
namespace {

Tree within_grid(const Tree& tree, const Grid& grid) {
  return unpadded(cropped(tree, grid.area(tree.square())));
}

// `box` is the tree's bounding box. The copies reach `depth` cells beyond the edges.
Tree with_surroundings(const Tree& tree, const Grid& grid, const Rect& box, std::int64_t depth) {
  Tree all = tree;
  for (const Grid::Seam& seam : grid.seams(grid.area(box), depth)) {
    if (!overlap(seam.from, box)) continue;
    const Rect image = seam.turn(seam.from);
    all = united(all, turned(trimmed(cropped(tree, seam.from)), seam.turn)
                          .moved(seam.to.x - image.x, seam.to.y - image.y));
  }
  return all;
}

}  // namespace

Stretch advance_within_edges(const Stepper& way, const Start& start, Order order) {
  const Grid& grid = start.kernel.rule().grid();
  const int range = start.kernel.rule().range();
  const bool seamless = grid.seamless();
  const Rect box = bounding_box(start.tree).value_or(Rect());
  // The cells that light may cross in this stretch.
  BigInt room = order.limit * range;
  if (!seamless) room = grid.room_around(box, room);
  for (const BigInt side : {grid.width, grid.height}) {
    if (side != 0) room = std::min(room, side);
  }
  // Powers of two find more of their results in the memo.
  const BigInt most = std::max(room / range, BigInt(1));
  if (most < order.limit) order.limit = BigInt::power_of_two(most.bit_width() - 1);

  const Tree surrounded =
      with_surroundings(start.tree, grid, box, (seamless ? *order.limit.to_int64() : 1) * range);
  Stretch stretch = way({surrounded, start.kernel, start.elapsed}, order);
  stretch.tree = within_grid(stretch.tree, grid);
  stretch.outcome.work.cost += costs::kEdgesPerLevel * stretch.tree.level();
  return stretch;
}

Tree shifted(const Tree& tree, const Grid& grid, const BigInt& dx, const BigInt& dy) {
  if (!grid.seamless()) return tree.moved(dx, dy);
  const auto [least_dx, least_dy] = grid.wrapped(dx, dy);
  const Tree moved = tree.moved(least_dx, least_dy);
  const Rect box = bounding_box(moved).value_or(Rect());
  Tree folded = within_grid(moved, grid);
  // It may now lie across edges, and a shifted edge can carry it across one more.
  for (int across = -2; across <= 2; ++across) {
    for (int down = -2; down <= 2; ++down) {
      const auto [turn, x, y] = grid.image(across, down);
      if ((across != 0 || down != 0) && (grid.width != 0 || across == 0) &&
          (grid.height != 0 || down == 0) && overlap(turn(box).moved(x, y), grid.area(box)))
        folded = united(folded, within_grid(turned(moved, turn).moved(x, y), grid));
    }
  }
  return folded;
}

}  // namespace hashlife
