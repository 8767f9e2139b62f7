#include "engine/step/periods/ship_probe.h"

#include <list>

namespace hashlife {
namespace {

// A square of the first level is run around each outermost cell. Its rim soon goes wrong, so only
// one of the second level is compared.
constexpr int kRunLevel = 8;
constexpr int kComparedLevel = 6;
// What comes back this soon is a still life or a common ship, and says nothing of the whole.
constexpr int kCommonPeriod = 4;

enum class Edge : std::uint8_t { kWest, kEast, kNorth, kSouth };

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

}  // namespace

std::optional<std::int64_t> guess_ship_period(const Tree& tree, CellCounter& counter,
                                              std::int64_t longest, Advance advance,
                                              absl::FunctionRef<bool()> go_on) {
  const auto look = [&counter](Edge edge, const Tree& cells) {
    const auto box = bounding_box(cells);
    if (!box) return Sighting();
    const Point tip = outermost(cells, *box, edge);
    const Tree near = around(cells, tip, kComparedLevel);
    return Sighting{counter.terms_from(near, near.x(), near.y()).low(), tip};
  };
  const Rect box = bounding_box(tree).value_or(Rect());
  std::list<PeriodSearch> searches;
  for (const Edge edge : {Edge::kWest, Edge::kEast, Edge::kNorth, Edge::kSouth}) {
    // Within a period the outermost thing is often a common ship, which repeats by itself. Only a
    // return to the first look tells of the whole.
    searches.emplace_back(around(tree, outermost(tree, box, edge), kRunLevel),
                          std::bind_front(look, edge), PeriodSearch::Against::kStart);
  }

  std::vector<std::pair<std::int64_t, Displacement>> returns;
  while (!searches.empty() && searches.size() + returns.size() >= 2 && go_on()) {
    for (auto search = searches.begin(); search != searches.end();) {
      const auto repeat = search->step(advance);
      if (repeat && repeat->period > kCommonPeriod && repeat->move != Displacement()) {
        const std::pair found(repeat->period, repeat->move);
        if (std::ranges::count(returns, found) > 0) return repeat->period;
        returns.push_back(found);
      }
      search = repeat || search->furthest().generation >= longest ? searches.erase(search)
                                                                  : std::next(search);
    }
  }
  return std::nullopt;
}

}  // namespace hashlife
