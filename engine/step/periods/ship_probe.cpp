#include "engine/step/periods/ship_probe.h"

#include <algorithm>
#include <vector>

#include "engine/core/hash_map.h"

namespace hashlife {
namespace {

constexpr int kRunLevel = 8;
constexpr int kComparedLevel = 6;

// Smaller patterns are as quick to run whole, and larger ones are no single ship.
constexpr int kLeastLevel = kRunLevel + 3;
constexpr int kHighestLevel = 40;

// A tip that is back this soon is a still life or a common ship, and says nothing of the whole.
constexpr int kCommonPeriod = 4;

// The search may cost this many squares for each leaf, which a short run of the whole also would.
constexpr std::uint64_t kSquaresPerLeaf = 8;
// The memo makes that run cheaper where leaves repeat.
constexpr std::uint64_t kSquaresPerDistinctLeaf = 24;
constexpr std::uint64_t kSquaresForRepeats = 8192;
constexpr std::uint64_t kSquaresPerLook = 64;
constexpr std::uint64_t kMostSquares = 1 << 18;

enum class Edge : std::uint8_t { kWest, kEast, kNorth, kSouth };

struct Point {
  BigInt x;
  BigInt y;

  friend bool operator==(const Point&, const Point&) = default;
};

// The first cell along one edge of the bounding box.
Point outermost(const Tree& tree, const Rect& box, Edge edge) {
  const BigInt side = BigInt::power_of_two(tree.level());
  const auto start = [&](const BigInt& first, const BigInt& length, Edge near, Edge far) {
    if (edge == near) return first - side + 1;
    return edge == far ? first + length - 1 : first;
  };
  const Tree line = reframed(tree, start(box.x, box.width, Edge::kWest, Edge::kEast),
                             start(box.y, box.height, Edge::kNorth, Edge::kSouth), tree.level());
  const Rect cells = bounding_box(line).value_or(box);
  return {cells.x, cells.y};
}

Tree around(const Tree& tree, const Point& centre, int level) {
  const BigInt half = BigInt::power_of_two(level - 1);
  return reframed(tree, centre.x - half, centre.y - half, level);
}

struct Tip {
  Edge edge;
  Point start;
  Tree first_look;
  Tree cells;

  // How far it has moved, if it looks as it did.
  [[nodiscard]] std::optional<Point> comeback() const {
    const auto box = bounding_box(cells);
    if (!box) return std::nullopt;
    const Point now = outermost(cells, *box, edge);
    if (around(cells, now, kComparedLevel).root() != first_look.root()) return std::nullopt;
    return Point{now.x - start.x, now.y - start.y};
  }
};

std::vector<Tip> tips_of(const Tree& tree, const Rect& box) {
  std::vector<Tip> tips;
  for (const Edge edge : {Edge::kWest, Edge::kEast, Edge::kNorth, Edge::kSouth}) {
    const Point start = outermost(tree, box, edge);
    tips.push_back(
        {edge, start, around(tree, start, kComparedLevel), around(tree, start, kRunLevel)});
  }
  return tips;
}

std::uint64_t allowance(const Tree& tree) {
  std::uint64_t squares = 0;
  HashMap<Id, bool> distinct(Allocator<Id>(tree.store().budget()));
  each_leaf(tree, [&](Id leaf, std::int64_t /*x*/, std::int64_t /*y*/) {
    distinct.try_emplace(leaf);
    return (squares += kSquaresPerLeaf) < kMostSquares;
  });
  return std::min(squares, kSquaresForRepeats + kSquaresPerDistinctLeaf * distinct.size());
}

}  // namespace

std::optional<std::int64_t> period_of_tips(const Tree& tree, Hashing& hashing, const Kernel& kernel,
                                           std::int64_t longest) {
  if (tree.level() < kLeastLevel || tree.level() > kHighestLevel) return std::nullopt;
  std::vector<Tip> tips = tips_of(tree, bounding_box(tree).value_or(Rect()));
  const std::uint64_t start = hashing.work().squares;
  std::uint64_t allowed = 0;
  for (std::int64_t generation = 1; generation <= longest && tips.size() >= 2; ++generation) {
    std::vector<Point> moves;
    for (auto tip = tips.begin(); tip != tips.end();) {
      tip->cells = hashing.jump(tip->cells, kernel, 1);
      const auto move = tip->comeback();
      if (move && (generation <= kCommonPeriod || *move == Point())) {
        tip = tips.erase(tip);
        continue;
      }
      if (move && std::ranges::find(moves, *move) != moves.end()) return generation;
      if (move) moves.push_back(*move);
      ++tip;
    }
    if (generation <= kCommonPeriod) continue;
    if (allowed == 0) allowed = allowance(tree);
    if (hashing.work().squares - start + generation * kSquaresPerLook > allowed) break;
  }
  return std::nullopt;
}

}  // namespace hashlife
