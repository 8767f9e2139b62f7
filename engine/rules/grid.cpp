#include "engine/rules/grid.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "engine/rules/scanner.h"

namespace hashlife {
namespace {

using Shape = Grid::Shape;

// In the order of the shapes.
constexpr std::string_view kShapeLetters = " PTKCS";
constexpr std::int64_t kLongestSide = 2'000'000'000;

struct Edge {
  std::int64_t cells = 0;
  bool twisted = false;
  std::int64_t shift = 0;
};

[[noreturn]] void refuse_grid() {
  refuse_rule("has a grid that is not of a form such as :T30,20, :T30+5,20, :K30*,20 or :S30");
}

Edge take_edge(Scanner& text) {
  const std::int64_t cells = text.number().value_or(0);
  if (cells > kLongestSide) refuse_rule("has a grid with a side above the limit of 2000000000");
  Edge edge{cells, text.take("*")};
  if (const int sign = text.take("+") ? 1 : (text.take("-") ? -1 : 0)) {
    const auto shift = text.number();
    if (!shift || *shift > kLongestSide) refuse_grid();
    edge.shift = sign * *shift;
  }
  return edge;
}

void check_edges(Shape shape, const Edge& top, const Edge& side) {
  const bool unbounded = top.cells == 0 || side.cells == 0;
  if (unbounded && shape != Shape::kPlane && shape != Shape::kTorus) {
    refuse_rule("has a grid with an unbounded side, which only a plane or a torus can have");
  }
  if (shape == Shape::kSphere && top.cells != side.cells)
    refuse_rule("has a sphere that is not square");
  if ((top.twisted || side.twisted) &&
      (shape != Shape::kKleinBottle || top.twisted == side.twisted)) {
    refuse_rule("has a * in its grid, of which a Klein bottle takes one and the others none");
  }
  if (top.shift == 0 && side.shift == 0) return;
  const bool allowed = shape == Shape::kKleinBottle ? (top.twisted ? side : top).shift == 0
                                                    : shape == Shape::kTorus && !unbounded;
  if (!allowed || (top.shift != 0 && side.shift != 0)) {
    refuse_rule(
        "has a shift that its grid cannot take: a bounded torus takes one, and a Klein "
        "bottle one on its twisted edges");
  }
}

// Of the image of the grid that lies so many grids across and down.
Turn turn_of_image(const Grid& grid, std::int64_t across, std::int64_t down) {
  const bool odd_across = across % 2 != 0;
  const bool odd_down = down % 2 != 0;
  switch (grid.shape) {
    case Shape::kKleinBottle:
      return {false, grid.horizontal && odd_down, !grid.horizontal && odd_across};
    case Shape::kCrossSurface:
      return {false, odd_down, odd_across};
    case Shape::kSphere:
      return {odd_across != odd_down, odd_across, odd_down};
    default:
      return {};
  }
}

}  // namespace

Grid Grid::parse(std::string_view whole) {
  const std::size_t letter =
      whole.empty() ? 0 : kShapeLetters.find(absl::ascii_toupper(whole.front()));
  if (letter == 0 || letter == std::string_view::npos) refuse_grid();
  Scanner text{whole.substr(1)};
  const Edge top = take_edge(text);
  const bool has_side = (text.take(", ") || text.take(",")) && !text.done();
  const Edge side = has_side ? take_edge(text) : Edge{top.cells};
  // With no size at all, it is more likely cut short than meant to be endless.
  if (!text.done() || whole.find_first_of("0123456789") == whole.npos) refuse_grid();
  Grid grid{static_cast<Shape>(letter), top.cells, side.cells};
  check_edges(grid.shape, top, side);
  if (grid.width == 0 && grid.height == 0) return {};
  if (grid.shape == Shape::kKleinBottle) {
    grid.horizontal = top.twisted;
    const Edge& twisted = top.twisted ? top : side;
    grid.shift = twisted.shift % twisted.cells != 0 && twisted.cells % 2 == 0 ? 1 : 0;
  } else if (top.shift != 0 || side.shift != 0) {
    grid.shift = top.shift % top.cells + side.shift % side.cells;
    grid.horizontal = grid.shift != 0 && top.shift != 0;
  }
  return grid;
}

std::string Grid::str() const {
  if (!bounded()) return "";
  const std::string letter(1, kShapeLetters[static_cast<std::size_t>(shape)]);
  if (shape == Shape::kSphere) return absl::StrCat(":", letter, width);
  std::string marks = shape == Shape::kKleinBottle ? "*" : "";
  if (shift != 0) absl::StrAppend(&marks, shift > 0 ? "+" : "", shift);
  return absl::StrCat(":", letter, width, horizontal ? marks : "", ",", height,
                      horizontal ? "" : marks);
}

Rect Grid::area(const Rect& extent) const {
  return {width == 0 ? extent.x : -(width / 2), height == 0 ? extent.y : -(height / 2),
          width == 0 ? extent.width : width, height == 0 ? extent.height : height};
}

BigInt Grid::room_around(const Rect& box, BigInt most) const {
  const Rect all = area();
  if (width != 0) most = std::min({most, box.x - all.x, all.x + width - box.x - box.width});
  if (height != 0) most = std::min({most, box.y - all.y, all.y + height - box.y - box.height});
  return most;
}

std::vector<Grid::Seam> Grid::seams(const Rect& area, std::int64_t depth) const {
  std::vector<Seam> seams;
  if (shape == Shape::kPlane) return seams;
  std::int64_t most_across = width == 0 ? 0 : (depth + width - 1) / width;
  std::int64_t most_down = height == 0 ? 0 : (depth + height - 1) / height;
  if (shift != 0) (horizontal ? most_across : most_down) += horizontal ? most_down : most_across;
  const Rect seen = area.widened(depth);
  for (std::int64_t down = -most_down; down <= most_down; ++down) {
    for (std::int64_t across = -most_across; across <= most_across; ++across) {
      const auto [turn, dx, dy] = image(across, down);
      const auto to =
          across != 0 || down != 0 ? overlap(turn(area).moved(dx, dy), seen) : std::nullopt;
      if (to) seams.push_back({turn.inverse()(to->moved(-dx, -dy)), *to, turn});
    }
  }
  return seams;
}

Grid::Image Grid::image(std::int64_t across, std::int64_t down) const {
  // A mirrored image is shifted the same way on both sides, and the next is not shifted at all.
  const std::int64_t steps = horizontal ? down : across;
  const std::int64_t slide = shift * (shape == Shape::kTorus ? steps : steps & 1);
  const Turn turn = turn_of_image(*this, across, down);
  const Rect turned = turn(area());
  return {turn, area().x - turned.x + (across * width - (horizontal ? slide : 0)),
          area().y - turned.y + (down * height - (horizontal ? 0 : slide))};
}

std::pair<BigInt, BigInt> Grid::wrapped(BigInt dx, BigInt dy) const {
  const auto wrap = [](BigInt& distance, std::int64_t side) {
    BigInt laps = side == 0 ? 0 : floor_divide(distance, side);
    distance -= laps * side;
    return laps;
  };
  if (shape == Shape::kKleinBottle) {
    // It takes two laps to undo the mirror.
    wrap(dx, 2 * width);
    wrap(dy, 2 * height);
  } else if (horizontal) {
    dx += wrap(dy, height) * shift;
    wrap(dx, width);
  } else {
    dy += wrap(dx, width) * shift;
    wrap(dy, height);
  }
  return {dx, dy};
}

}  // namespace hashlife
