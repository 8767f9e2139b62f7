// The calls that make, change, compare or read the cells of a Pattern.
#include "engine/api/editing.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <map>
#include <vector>

#include "engine/analysis/live_cells.h"
#include "engine/tree/edit.h"
#include "engine/tree/packing.h"
#include "engine/tree/row_scanner.h"
#include "engine/tree/scatter_builder.h"

namespace hashlife {
namespace {

// Checks that a rectangle has exactly that many cells, and returns its width.
std::int64_t check_area(const Rect& rect, std::size_t cells) {
  if (rect.width < 0 || rect.height < 0 ||
      rect.width * rect.height != static_cast<std::int64_t>(cells)) {
    throw Error(Failure::kUsage, "the cells do not fill their rectangle");
  }
  return rect.width.to_int64().value_or(0);
}

}  // namespace

Pattern edited(const Pattern& pattern, absl::FunctionRef<Tree(const Tree&)> edit) {
  const Pattern::State& state = Pattern::State::of(pattern);
  return state.engine->with_second_try([&] {
    PatternFile file = state.file;
    file.cells = edit(file.cells);
    const Grid& grid = file.rule.grid();
    const auto box = grid.bounded() ? bounding_box(file.cells) : std::nullopt;
    if (box && overlap(*box, grid.area(*box)) != box) {
      const Rect area = grid.area(*box);
      throw Error(Failure::kUsage, absl::StrCat("some cells would lie outside the grid ",
                                                grid.str(), ", whose top-left cell is (",
                                                area.x.str(), ", ", area.y.str(), ")"));
    }
    return state.with(std::move(file));
  });
}

void check_state(const Pattern& pattern, int state) {
  if (state >= 0 && state < pattern.states()) return;
  throw Error(Failure::kUsage, absl::StrCat("a cell has state ", state, ", but ", pattern.rule(),
                                            " has only states 0 to ", pattern.states() - 1));
}

Tree cells_in(const Pattern& pattern, Store& store) {
  const Tree& cells = Pattern::State::of(pattern).file.cells;
  return &cells.store() == &store ? cells : copied(cells, store);
}

bool Pattern::operator==(const Pattern& other) const {
  const PatternFile& file = state_->file;
  if (file.rule != other.state_->file.rule || bounding_box() != other.bounding_box()) return false;
  return state_->engine->with_second_try([&] {
    if (Kernel(file.rule).after(generation() + other.generation()).odd()) return false;
    return file.cells.empty() || displacement(file.cells, cells_in(other, file.cells.store()));
  });
}

Pattern Pattern::moved(const BigInt& dx, const BigInt& dy) const {
  return edited(*this, [&](const Tree& cells) { return cells.moved(dx, dy); });
}

Pattern Pattern::turned(Turn turn) const {
  // The middle of an even side lies between the cells -1 and 0.
  const auto move = [](bool mirror, std::int64_t side) {
    return mirror && side > 0 && side % 2 == 0 ? -1 : 0;
  };
  const Grid& grid = state_->file.rule.grid();
  return edited(*this, [&](const Tree& cells) {
    return hashlife::turned(cells, turn)
        .moved(move(turn.mirror_x, grid.width), move(turn.mirror_y, grid.height));
  });
}

Pattern Pattern::cropped(const Rect& rect) const {
  if (rect.width < 0 || rect.height < 0)
    throw Error(Failure::kUsage, "a rectangle has a negative size");
  return edited(*this, [&](const Tree& cells) { return trimmed(hashlife::cropped(cells, rect)); });
}

Pattern Pattern::combined(const Pattern& other, SetOperation operation) const {
  return edited(*this, [&](const Tree& cells) {
    Tree second = cells_in(other, cells.store());
    if (operation == SetOperation::kIntersection || operation == SetOperation::kDifference) {
      second = occupied(second);
    } else if (other.states() > states()) {
      check_state(*this, highest_state(second));
    }
    return hashlife::combined(cells, repacked(second, cells.leaf_level()), operation);
  });
}

Pattern Pattern::painted(std::span<const std::pair<BigInt, BigInt>> places, int state) const {
  check_state(*this, state);
  return edited(*this, [&](const Tree& cells) {
    ScatterBuilder builder(cells.store());
    for (const auto& [x, y] : places) builder.add(x, y);
    const Tree mask = builder.finish();
    std::vector<Tree> planes;
    for (int bits = std::max(state, 1); bits != 0; bits /= 2)
      planes.push_back(bits % 2 != 0 ? mask : Tree(cells.store()));
    return hashlife::combined(cells, repacked(from_planes(planes), cells.leaf_level()),
                              state == 0 ? SetOperation::kDifference : SetOperation::kUnion);
  });
}

Pattern Pattern::live() const {
  PatternFile file = state_->file;
  const Rule::Family family = file.rule.definition().family;
  if (file.rule.states() == 2 || family == Rule::Family::kFile ||
      family == Rule::Family::kVonNeumann)
    return *this;
  return state_->engine->with_second_try([&] {
    const Tree& cells = state_->file.cells;
    if (const auto rule = rule_of_live_cells(state_->file.rule)) {
      file.cells = live_cells(cells);
      file.rule = *rule;
    } else {
      file.cells = with_states_mapped(cells, {0, 1}, cells.leaf_level());
    }
    return state_->with(file);
  });
}

Pattern Pattern::with_rule(const RuleOptions& rules) const {
  Universe::Engine& engine = *state_->engine;
  PatternFile file = state_->file;
  std::string text = rules.rule.value_or(rule());
  if (text.starts_with(':')) text = file.rule.definition().name + text;
  file.rule = guarded([&] {
    return find_rule(text, file.rule.definition().file, rules.folders, engine.budget,
                     engine.store.control());
  });
  const Pattern unpacked = state_->with(file);
  return edited(unpacked, [&](const Tree& cells) {
    check_state(unpacked, highest_state(cells));
    return repacked(cells, file.rule.leaf_level());
  });
}

std::vector<Turn> turns_of(const Rule& rule) {
  const Rule judged = rule.definition().live_cells ? Rule(*rule.definition().live_cells) : rule;
  std::vector<Turn> turns(kAllTurns.begin(), kAllTurns.end());
  if (judged.cell_by_cell()) return turns;
  const std::vector<Symmetry> symmetries = judged.symmetries();
  std::erase_if(turns, [&](Turn turn) {
    return std::ranges::none_of(symmetries, [&](const Symmetry& map) {
      return map.east == turn(1, 0) && map.south == turn(0, 1);
    });
  });
  return turns;
}

Pattern Pattern::canonical() const {
  if (state_->file.rule.grid().bounded())
    throw Error(Failure::kUsage,
                "a pattern on a bounded grid has no canonical form, since its place matters");
  const auto box = bounding_box();
  if (!box) return *this;
  std::optional<Pattern> best;
  std::string least;
  const std::vector<Turn> turns = turns_of(state_->file.rule);
  const bool can_lie_flat = std::ranges::any_of(turns, &Turn::transpose);
  for (const Turn turn : turns) {
    const Rect image = turn(*box);
    if (can_lie_flat && image.width < image.height) continue;
    const Pattern candidate = turned(turn).moved(-image.x, -image.y);
    std::string digest = candidate.digest();
    if (best && least <= digest) continue;
    best = candidate;
    least = std::move(digest);
  }
  return *best;
}

int Pattern::state_at(const BigInt& x, const BigInt& y) const {
  const Tree& tree = state_->file.cells;
  if (!overlap(tree.square(), {x, y, 1, 1})) return 0;
  const BigInt across = x - tree.x();
  const BigInt down = y - tree.y();
  Id id = tree.root();
  for (int level = tree.level(); level-- > tree.leaf_level();)
    id = tree.store().child(id, (across.bit(level) ? 1 : 0) + (down.bit(level) ? 2 : 0));
  LeafCells cells{};
  unpack(tree.store().leaf(id), tree.leaf_level(), {cells.data(), kLeafSide});
  return cells[down.low_bits(tree.leaf_level()) * kLeafSide + across.low_bits(tree.leaf_level())];
}

void check_listable(const Pattern& pattern, const BigInt& count, const char* things) {
  if (count > most_listed_cells(Pattern::State::of(pattern).engine->budget))
    throw Error(Failure::kMemory, "out of memory: " + count.str() + " " + things +
                                      " are too many to list; crop the pattern first");
}

std::vector<PlacedCell> Pattern::cells() const {
  const Tree& tree = state_->file.cells;
  const BigInt count = population();
  check_listable(*this, count, "cells");
  return state_->engine->with_second_try([&] {
    std::vector<PlacedCell> listed;
    listed.reserve(*count.to_int64());
    scan_runs(tree, [&](const Run& run) {
      for (std::int64_t i = 0; i < run.length; ++i)
        listed.push_back({tree.x() + run.x + i, tree.y() + run.y, run.state});
    });
    return listed;
  });
}

Pattern Universe::from_list(std::span<const PlacedCell> cells, const RuleOptions& rules,
                            const BigInt& generation) const {
  std::map<int, std::vector<std::pair<BigInt, BigInt>>> by_state;
  for (const auto& [x, y, state] : cells) by_state[state].emplace_back(x, y);
  Pattern pattern = from_cells({.generation = generation}, rules);
  for (const auto& [state, places] : by_state) pattern = pattern.painted(places, state);
  return pattern;
}

void Pattern::read_cells(const Rect& rect, std::span<std::uint8_t> states) const {
  const std::int64_t width = check_area(rect, states.size());
  in_slices(state_->engine->store.control(), on_this_thread, states.size(),
            [&](std::size_t begin, std::size_t end) {
              std::ranges::fill(states.subspan(begin, end - begin), 0);
            });
  state_->engine->with_second_try([&] {
    const Tree part = trimmed(hashlife::cropped(state_->file.cells, rect));
    if (part.empty()) return;
    const std::int64_t side = std::int64_t{1} << part.leaf_level();
    const std::int64_t left = *(part.x() - rect.x).to_int64();
    const std::int64_t top = *(part.y() - rect.y).to_int64();
    StopCheck stop_check(part.store().control());
    each_leaf(part, [&](Id leaf, std::int64_t x, std::int64_t y) {
      stop_check.poll();
      LeafCells cells{};
      unpack(part.store().leaf(leaf), part.leaf_level(), {cells.data(), side});
      x += left;
      y += top;
      const std::int64_t west = std::max<std::int64_t>(x, 0);
      const std::int64_t south = std::min(y + side, std::ssize(states) / width);
      for (std::int64_t row = std::max<std::int64_t>(y, 0); row < south; ++row) {
        std::copy_n(&cells[(row - y) * side + west - x], std::min(x + side, width) - west,
                    &states[row * width + west]);
      }
      return true;
    });
  });
}

Pattern Universe::from_cells(const CellArray& cells, const RuleOptions& rules) const {
  check_area({0, 0, cells.width, cells.height}, cells.states.size());
  if (cells.generation < 0) throw Error(Failure::kUsage, "a generation cannot be negative");
  const Pattern empty = parse("x = 0, y = 0", rules);
  PatternFile file = empty.state_->file;
  file.generation = cells.generation;
  if (!cells.states.empty()) check_state(empty, std::ranges::max(cells.states));
  const Grid& grid = file.rule.grid();
  const BigInt x = cells.x.value_or(grid.width > 0 ? -(cells.width / 2) : 0);
  const BigInt y = cells.y.value_or(grid.height > 0 ? -(cells.height / 2) : 0);
  const int leaf_level = file.rule.leaf_level();
  const auto leaf_at = [&](std::int64_t column, std::int64_t row) {
    return pack_part(
        {const_cast<std::uint8_t*>(&cells.states[row * cells.width + column]), cells.width},
        cells.width - column, cells.height - row, leaf_level);
  };
  return edited(empty.state_->with(file), [&](const Tree& none) {
    return built_from_leaves(none.store(), leaf_level, cells.width, cells.height, leaf_at)
        .moved(x, y);
  });
}

}  // namespace hashlife
