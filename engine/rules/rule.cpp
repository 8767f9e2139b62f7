#include "engine/rules/rule.h"

#include <algorithm>

#include "engine/tree/packing.h"

namespace hashlife {
namespace {

// Whether the rule stays the same when its neighbourhood is transformed by `map`.
bool is_symmetry(const Symmetry& map, const Transition& transition) {
  if (const auto* wide = std::get_if<WideRule>(&transition)) {
    for (int dy = -wide->range; dy <= wide->range; ++dy) {
      for (int dx = -wide->range; dx <= wide->range; ++dx) {
        const auto [x, y] = map(dx, dy);
        if (wide->weight_at(x, y) != wide->weight_at(dx, dy)) return false;
      }
    }
    return true;
  }
  // A hexagonal symmetry moves two corners out of the 3x3 block. They are dropped from the image,
  // so only a rule that ignores them passes.
  const auto& lives = std::get<BlockRule>(transition).lives;
  for (unsigned block = 0; block < lives.size(); ++block) {
    unsigned image = 0;
    for (int bit = 0; bit < 9; ++bit) {
      const auto [x, y] = map(bit % 3 - 1, bit / 3 - 1);
      if (std::abs(x) <= 1 && std::abs(y) <= 1) image |= (block >> bit & 1) << (3 * y + x + 4);
    }
    if (lives[image] != lives[block]) return false;
  }
  return true;
}

}  // namespace

Rule::Rule() {
  static const auto life = std::make_shared<const Definition>(
      Definition{.name = "B3/S23", .transition = BlockRule::totalistic(1 << 3, 1 << 2 | 1 << 3)});
  definition_ = life;
}

Rule::Rule(Definition definition, const Grid& grid)
    : definition_(std::make_shared<const Definition>(std::move(definition))) {
  set_grid(grid);
}

void Rule::set_grid(const Grid& grid) {
  grid_ = grid;
  const auto* block = std::get_if<BlockRule>(&definition_->transition);
  const int sign = grid.horizontal ? -1 : 1;
  grid_.rule_mirrors = grid.shape == Grid::Shape::kKleinBottle && block != nullptr &&
                       block->neighbours != BlockRule::kHexagonal &&
                       is_symmetry({{sign, 0}, {0, -sign}}, *block);
}

int Rule::range() const {
  const auto* wide = std::get_if<WideRule>(&definition_->transition);
  return wide != nullptr ? wide->range : 1;
}

// A CellRule is stepped one cell at a time, which is so slow that the memo pays even on the
// smallest squares. It therefore gets the smallest leaves, however few its states.
int Rule::leaf_level() const {
  return cell_by_cell() ? kLowestLeafLevel : leaf_level_for(states());
}

std::string_view Rule::file_text() const {
  if (!definition_->file) return {};
  return definition_->file->text;
}

std::vector<Symmetry> Rule::symmetries() const {
  // These are the steps to a cell's neighbours, in order around it, on each lattice. A symmetry
  // takes the eastward step to any of them, and the southward step to one that lies as far round
  // the ring as before (`angle` places), in either direction.
  const std::vector<Symmetry::Step> square = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
  const std::vector<Symmetry::Step> hexagon = {{1, 0}, {1, 1}, {0, 1}, {-1, 0}, {-1, -1}, {0, -1}};
  std::vector<Symmetry> found;
  for (const auto* ring : {&square, &hexagon}) {
    const std::size_t size = ring->size();
    const std::size_t angle = size / 2 - 1;
    for (std::size_t east = 0; east < size; ++east) {
      for (const std::size_t south : {east + angle, east + size - angle}) {
        const Symmetry map = {(*ring)[east], (*ring)[south % size]};
        if ((ring == &square || !map.of_square_lattice()) &&
            is_symmetry(map, definition_->transition))
          found.push_back(map);
      }
    }
  }
  return found;
}

bool Rule::hexagonal() const {
  return states() == 2 && !std::ranges::all_of(symmetries(), &Symmetry::of_square_lattice);
}

bool Rule::steps_like(const Rule& other) const {
  return definition_ == other.definition_ ||
         (definition_->name == other.definition_->name && file_text() == other.file_text());
}

}  // namespace hashlife
