#include "engine/step/periods/far_apart.h"

#include <algorithm>

#include "engine/tree/edit.h"

namespace hashlife {
namespace {

// The pattern is looked at in at most about so many squares, none below this level.
constexpr std::size_t kMostSquares = 32;
constexpr int kLowestLevel = 7;
constexpr std::size_t kMostParts = 16;

// Joins two boxes whose gap is under a quarter of the larger one. False if there are none.
bool join_some(std::vector<Rect>& boxes, const Grid& grid) {
  for (auto one = boxes.begin(); one != boxes.end(); ++one) {
    const BigInt size =
        std::max(grid.width == 0 ? one->width : 0, grid.height == 0 ? one->height : 0);
    for (auto other = boxes.begin(); other != boxes.end(); ++other) {
      if (one == other || !overlap(one->widened(size >> 2), *other)) continue;
      *one = hull(*one, *other);
      boxes.erase(other);
      return true;
    }
  }
  return false;
}

// Boxes around the groups of occupied squares. Along a bounded side, each spans the whole grid.
std::vector<Rect> coarse_boxes(const Tree& tree, const Grid& grid) {
  struct Occupied {
    Id id;
    BigInt x;
    BigInt y;
  };
  std::vector<Occupied> squares = {{tree.root(), tree.x(), tree.y()}};
  int level = tree.level();
  for (; level > kLowestLevel && squares.size() <= kMostSquares; --level) {
    const BigInt half = BigInt::power_of_two(level - 1);
    for (const auto& [id, x, y] : std::exchange(squares, {})) {
      for (int i = 0; const Id child : tree.store().quad(id).children()) {
        if (child != kEmpty) squares.push_back({child, x + half * (i % 2), y + half * (i / 2)});
        ++i;
      }
    }
  }
  const BigInt side = BigInt::power_of_two(level);
  std::vector<Rect> boxes;
  for (const auto& [id, x, y] : squares) {
    boxes.push_back(grid.area({x, y, side, side}));
    while (join_some(boxes, grid)) {
    }
  }
  return boxes;
}

}  // namespace

std::vector<Rect> far_apart_boxes(const Tree& tree, const Grid& grid) {
  if (tree.empty()) return {};
  std::vector<Rect> found;
  // Seen from closer up, a part may fall apart again.
  for (std::vector<Tree> parts = {tree}; !parts.empty();) {
    const Tree part = parts.back();
    parts.pop_back();
    const std::vector<Rect> boxes = coarse_boxes(part, grid);
    if (boxes.size() == 1 || found.size() + parts.size() + boxes.size() > kMostParts) {
      found.push_back(*bounding_box(part));
    } else {
      for (const Rect& box : boxes) parts.push_back(cropped(part, box));
    }
  }
  std::ranges::stable_sort(found, std::greater(),
                           [](const Rect& box) { return box.width + box.height; });
  return found;
}

}  // namespace hashlife
