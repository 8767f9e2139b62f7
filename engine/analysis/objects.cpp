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

Object unnamed(Simulator& sim, const Rect& box, const Motion& motion) {
  return {box, motion.period * sim.tick(), *motion.move.dx.to_int64(), *motion.move.dy.to_int64()};
}

Object named(Simulator& sim, const CellList& listed, std::int64_t multiple_of_period) {
  const Tree cells = sim.tree_of(listed);
  const Motion motion = *sim.least_period(cells, multiple_of_period);
  Object object = unnamed(sim, box_of(listed), motion);
  const auto code = canonical_apgcode(sim, cells, motion);
  object.apgcode = code ? code->text : "ov_" + prefix_of(sim, cells, motion);
  if (code) object.phase = code->phase * sim.tick();
  if (sim.rule() == Rule()) object.name = common_name(object.apgcode);
  return object;
}

// The objects that a group splits into are mostly shapes that already have their names.
std::vector<Object> named_objects(Simulator& sim, const CellList& cells, const Motion& whole) {
  const Vector<CellList> pieces = objects_in(sim, cells, whole);
  std::vector<Object> found;
  for (const CellList& piece : pieces) {
    const Shape* shape = pieces.size() > 1 ? sim.shape_of(piece, whole.period) : nullptr;
    if (shape != nullptr && !shape->as_one_object)
      shape->as_one_object = named(sim, piece, whole.period);
    found.emplace_back(shape != nullptr ? *shape->as_one_object : named(sim, piece, whole.period))
        .box = box_of(piece);
  }
  return found;
}

std::vector<Object> split_up(Simulator& sim, const Shape& shape) {
  if (sim.rule().states() == 2) return named_objects(sim, shape.cells, shape.motion);
  const auto rule = rule_of_live_cells(sim.rule());
  if (!rule) return {unnamed(sim, box_of(shape.cells), shape.motion)};
  const Tree cells = sim.tree_of(shape.cells);
  const Tree live = live_cells(cells);
  if (live.empty()) return {};
  Simulator plain = sim.under(*rule);
  if (same_without_walls(sim, plain, cells, shape.motion.period))
    return named_objects(plain, cells_of(live), shape.motion);
  Object walled = unnamed(sim, *bounding_box(live), shape.motion);
  walled.apgcode = "ov_" + prefix_of(plain, live, shape.motion);
  return {walled};
}

}  // namespace

const std::vector<Object>& objects_of(Simulator& sim, const Shape& shape) {
  if (!shape.objects) shape.objects = split_up(sim, shape);
  return *shape.objects;
}

std::optional<Apgcode> canonical_apgcode(Simulator& sim, const Tree& cells, const Motion& motion) {
  if (sim.rule().grid().bounded() || motion.period > kLongestCodedPeriod) return std::nullopt;
  if (const auto rule = rule_of_live_cells(sim.rule())) {
    Simulator plain = sim.under(*rule);
    const Tree live = live_cells(cells);
    if (live.empty() || !same_without_walls(sim, plain, cells, motion.period)) return std::nullopt;
    return canonical_apgcode(plain, live, motion);
  }
  if (sim.rule().states() != 2) return std::nullopt;
  std::string best;
  std::int64_t best_phase = 0;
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
      const std::int64_t since = (motion.period - tick) % motion.period;
      if (best.empty() ||
          std::tuple(code.size(), code, since) < std::tuple(best.size(), best, best_phase)) {
        best = code;
        best_phase = since;
      }
    }
    if (!fits) return std::nullopt;
  }
  return Apgcode{absl::StrCat("x", prefix_of(sim, cells, motion), "_", best), best_phase};
}

std::vector<Analysis::Count> census_of(Simulator& sim, std::span<const PlacedShape> groups) {
  if (sim.rule().states() != 2 && !sim.rule().definition().live_cells) return {};
  std::map<std::string_view, Analysis::Count> counts;
  for (const PlacedShape& group : groups) {
    for (const Object& object : objects_of(sim, *group.shape)) {
      Analysis::Count& count = counts[object.apgcode];
      if (count.count++ == 0) count = {object.apgcode, object.name, 1};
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
