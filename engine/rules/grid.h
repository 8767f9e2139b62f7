#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/turn.h"

namespace hashlife {

// Where a pattern lives: the endless plane, or what follows the colon in a rule such as
// B3/S23:T64,48.
struct Grid {
  enum class Shape : std::uint8_t {
    kEndless,
    kPlane,
    kTorus,
    kKleinBottle,
    kCrossSurface,
    kSphere
  };

  // `text` is what follows the colon. Throws Failure::kFile with a cause that can follow the rule's
  // name in a message.
  static Grid parse(std::string_view whole);
  // The canonical form with its colon, and nothing for the endless plane.
  [[nodiscard]] std::string str() const;

  [[nodiscard]] bool bounded() const { return shape != Shape::kEndless; }

  // Whether a move goes only along sides that are unbounded.
  [[nodiscard]] bool open_along(const BigInt& dx, const BigInt& dy) const {
    return (dx == 0 || width == 0) && (dy == 0 || height == 0);
  }
  // Whether its images cover the plane and evolve as it does, so that its edges are nothing
  // special.
  [[nodiscard]] bool seamless() const {
    return shape == Shape::kTorus || (shape == Shape::kKleinBottle && rule_mirrors);
  }
  // Whether the grid looks the same after a move, so that a pattern has the same future there. On a
  // Klein bottle, the move must go straight towards the twisted edges.
  [[nodiscard]] bool uniform_along(const BigInt& dx, const BigInt& dy) const {
    return open_along(dx, dy) ||
           (seamless() && (shape == Shape::kTorus || (horizontal ? dx : dy) == 0));
  }
  // About how many leaves of that level cover it.
  [[nodiscard]] double leaves(int leaf_level) const {
    return static_cast<double>((width >> leaf_level) + 1) *
           static_cast<double>((height >> leaf_level) + 1);
  }

  // Its cells. Along an unbounded side, those of `extent`.
  [[nodiscard]] Rect area(const Rect& extent = {}) const;
  // The fewest cells between the box and an edge, or `most` if that is fewer.
  [[nodiscard]] BigInt room_around(const Rect& box, BigInt most) const;

  // What the cells see beyond an edge: `to` is the image of `from`, turned and then moved.
  struct Seam {
    Rect from;
    Rect to;
    Turn turn;
  };
  // All that lies within `depth` of `area`. Only on a torus or a Klein bottle do the images fit
  // together beyond the first cell.
  [[nodiscard]] std::vector<Seam> seams(const Rect& area, std::int64_t depth) const;

  // An image of the grid: its cells are turned, and then moved.
  struct Image {
    Turn turn;
    BigInt dx;
    BigInt dy;
  };
  // The one that lies so many grids across and down.
  [[nodiscard]] Image image(std::int64_t across, std::int64_t down) const;
  // The least move with the same effect, on a grid that is uniform along it.
  [[nodiscard]] std::pair<BigInt, BigInt> wrapped(BigInt dx, BigInt dy) const;

  Shape shape = Shape::kEndless;
  // 0 where it is unbounded. The top-left cell is (-(width / 2), -(height / 2)).
  std::int64_t width = 0;
  std::int64_t height = 0;
  // Whether it is the top and bottom edges, and not the sides, that are shifted or twisted.
  bool horizontal = false;
  std::int64_t shift = 0;
  // On a Klein bottle: whether the rule looks the same in the mirror of the twisted edges. The Rule
  // sets it.
  bool rule_mirrors = false;

  friend bool operator==(const Grid&, const Grid&) = default;
};

}  // namespace hashlife
