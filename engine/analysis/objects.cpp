#include "engine/analysis/objects.h"

#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <map>
#include <ranges>

#include "engine/analysis/cell_list.h"
#include "engine/analysis/live_cells.h"
#include "engine/analysis/splitting.h"
#include "engine/formats/apgcode.h"

namespace hashlife {
namespace {

constexpr std::int64_t kLongestCodedSide = 256;
constexpr std::int64_t kMostCodedCells = 1000;
constexpr std::int64_t kLongestCodedPeriod = 4096;

constexpr std::array<std::pair<std::string_view, std::string_view>, 31> kCommonNames = {{
    {"xs4_33", "block"},
    {"xs6_696", "beehive"},
    {"xs7_2596", "loaf"},
    {"xs5_253", "boat"},
    {"xs6_356", "ship"},
    {"xs4_252", "tub"},
    {"xs8_6996", "pond"},
    {"xs7_25ac", "long boat"},
    {"xs12_g8o653z11", "ship-tie"},
    {"xs6_25a4", "barge"},
    {"xs14_g88m952z121", "half-bakery"},
    {"xs8_69ic", "mango"},
    {"xs7_178c", "eater"},
    {"xs8_25ak8", "long barge"},
    {"xs6_39c", "aircraft carrier"},
    {"xs14_69bqic", "paperclip"},
    {"xs8_35ac", "long ship"},
    {"xs9_31ego", "integral sign"},
    {"xs8_3pm", "shillelagh"},
    {"xs10_g8o652z01", "boat-tie"},
    {"xs6_bd", "snake"},
    {"xs9_4aar", "hat"},
    {"xp2_7", "blinker"},
    {"xp2_7e", "toad"},
    {"xp2_318c", "beacon"},
    {"xp3_co9nas0san9oczgoldlo0oldlogz1047210127401", "pulsar"},
    {"xp15_4r4z4r4", "pentadecathlon"},
    {"xq4_153", "glider"},
    {"xq4_6frc", "lightweight spaceship"},
    {"xq4_27dee6", "middleweight spaceship"},
    {"xq4_27deee6", "heavyweight spaceship"},
}};

// The part of an apgcode between the x and the underscore: s and the population for a still life, p
// and the period for an oscillator, or q and the period for a spaceship.
std::string prefix_of(Simulator& sim, const Tree& cells, const Motion& motion) {
  const std::int64_t period = motion.period * sim.tick();
  if (motion.move != Displacement()) return absl::StrCat("q", period);
  return period == 1 ? absl::StrCat("s", sim.population(cells).str()) : absl::StrCat("p", period);
}

Analysis::Count named(Simulator& sim, const CellList& object, std::int64_t multiple_of_period) {
  const Tree cells = sim.tree_of(object);
  const Motion motion = *sim.least_period(cells, multiple_of_period);
  const std::string code =
      canonical_apgcode(sim, cells, motion).value_or("ov_" + prefix_of(sim, cells, motion));
  return {code, sim.rule() == Rule() ? common_name(code) : "", 1};
}

// The objects that a group splits into are mostly shapes that already have their names.
std::vector<Analysis::Count> named_objects(Simulator& sim, const CellList& cells,
                                           const Motion& whole) {
  const Vector<CellList> objects = objects_in(sim, cells, whole);
  std::vector<Analysis::Count> found;
  for (const CellList& object : objects) {
    const Shape* shape = objects.size() > 1 ? sim.shape_of(object, whole.period) : nullptr;
    if (shape == nullptr) {
      found.push_back(named(sim, object, whole.period));
      continue;
    }
    if (!shape->name) shape->name = named(sim, object, whole.period);
    found.push_back(*shape->name);
  }
  return found;
}

std::vector<Analysis::Count> objects_of(Simulator& sim, const Shape& shape) {
  if (sim.rule().states() == 2) return named_objects(sim, shape.cells, shape.motion);
  const Tree cells = sim.tree_of(shape.cells);
  const Tree live = live_cells(cells);
  if (live.empty()) return {};
  Simulator plain = sim.under(*rule_of_live_cells(sim.rule()));
  if (same_without_walls(sim, plain, cells, shape.motion.period))
    return named_objects(plain, cells_of(live), shape.motion);
  return {{"ov_" + prefix_of(plain, live, shape.motion), "", 1}};
}

}  // namespace

std::optional<std::string> canonical_apgcode(Simulator& sim, const Tree& cells,
                                             const Motion& motion) {
  if (sim.rule().grid().bounded() || motion.period > kLongestCodedPeriod) return std::nullopt;
  if (const auto rule = rule_of_live_cells(sim.rule())) {
    Simulator plain = sim.under(*rule);
    const Tree live = live_cells(cells);
    if (live.empty() || !same_without_walls(sim, plain, cells, motion.period)) return std::nullopt;
    return canonical_apgcode(plain, live, motion);
  }
  if (sim.rule().states() != 2) return std::nullopt;
  std::string best;
  Tree phase = cells;
  for (std::int64_t tick = 0; tick < motion.period; ++tick, phase = sim.advance(phase, 1)) {
    const Rect box = *bounding_box(phase);
    // Give up early on a large phase. The factor of 2 is there because a rotation of the hexagonal
    // grid can halve a side of the box.
    if (std::max(box.width, box.height) > 2 * kLongestCodedSide ||
        sim.population(phase) > kMostCodedCells)
      return std::nullopt;
    const CellList listed = cells_of(phase.moved(-box.x, -box.y));
    std::vector<std::pair<std::int64_t, std::int64_t>> image(listed.size());
    bool fits = false;
    for (const Symmetry& map : sim.symmetries()) {
      std::ranges::transform(listed, image.begin(),
                             [&](const ListedCell& cell) { return map(cell.x, cell.y); });
      const auto [left, right] = std::ranges::minmax(image | std::views::keys);
      const auto [top, bottom] = std::ranges::minmax(image | std::views::values);
      fits |= std::max(right - left, bottom - top) < kLongestCodedSide;
      const std::string code = apgcode_cells(image);
      if (best.empty() || std::pair(code.size(), code) < std::pair(best.size(), best)) best = code;
    }
    if (!fits) return std::nullopt;
  }
  return absl::StrCat("x", prefix_of(sim, cells, motion), "_", best);
}

std::vector<Analysis::Count> census_of(Simulator& sim, const Ash& ash) {
  if (sim.rule().states() != 2 && !sim.rule().definition().live_cells) return {};
  std::map<std::string_view, Analysis::Count> counts;
  for (const PlacedShape& group : ash.groups()) {
    auto& objects = group.shape->objects;
    if (!objects) objects = objects_of(sim, *group.shape);
    for (const Analysis::Count& object : *objects) {
      const auto [known, fresh] = counts.try_emplace(object.apgcode, object);
      if (!fresh) ++known->second.count;
    }
  }
  std::vector<Analysis::Count> census;
  census.reserve(counts.size());
  for (auto& [code, count] : counts) census.push_back(std::move(count));
  std::ranges::sort(census, commoner);
  return census;
}

std::string common_name(const std::string& apgcode) {
  const auto* known =
      std::ranges::find(kCommonNames, apgcode, &decltype(kCommonNames)::value_type::first);
  return std::string(known == kCommonNames.end() ? "" : known->second);
}

}  // namespace hashlife
