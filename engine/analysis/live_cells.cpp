#include "engine/analysis/live_cells.h"

#include "engine/analysis/classify.h"
#include "engine/rules/super_rule.h"
#include "engine/tree/packing.h"

namespace hashlife {
namespace {

using Kind = Analysis::Kind;

// Returns a copy in which live cells have the state `live`, walls have the state `wall`, and all
// other cells are empty.
Tree reduced(const Tree& cells, int live, int wall, int leaf_level) {
  StateMap map{};
  for (std::size_t state = 1; state < map.size(); state += 2) map[state] = live;
  map[SuperRule::kWall] = wall;
  return with_states_mapped(cells, map, leaf_level);
}

// The rule under which a pattern with walls is analysed. It is Super even for a History pattern,
// because Super has live states that leave no trail.
Rule rule_with_walls(const Rule& rule, Budget& budget) {
  const auto& plain = rule.definition().live_cells;
  return Rule(
      {.name = plain->name + " (among walls)",
       .family = Rule::Family::kHistory,
       .states = SuperRule::kStates,
       .transition = std::make_shared<SuperRule>(budget, std::get<BlockRule>(plain->transition)),
       .live_cells = plain},
      rule.grid());
}

Analysis classify_among_walls(Simulator& sim, Simulator& plain, const Tree& tree,
                              const BigInt& generation, const Inquiry& inquiry) {
  Simulator walled = sim.under(rule_with_walls(sim.rule(), tree.store().budget()));
  const auto with_walls = [](const Tree& cells) {
    return reduced(cells, SuperRule::kFirstWithoutTrail, SuperRule::kWall, kLowestLeafLevel);
  };
  Tree start = with_walls(tree);
  // Super has dead states, such as labels, that a neighbouring wall erases, and no cell is born
  // there in that generation. Dropping them can therefore change the first step, but no later one.
  // If it does, the analysis starts one generation late.
  const Tree second = with_walls(sim.run(tree, 1));
  const bool late = !same_cells(walled.run(start, 1), second);
  if (late) start = second;
  const BigInt first = generation + (late ? 1 : 0);

  Analysis found = classify(walled, start, first, {inquiry.until, inquiry.effort});
  const Tree live = live_cells(start);
  // The walls stand still, so the pattern as a whole never counts as a spaceship. If the live cells
  // repeat from the start and never meet a wall, classify them without the walls.
  if (!late && found.settles_at == first &&
      displacement(live, live_cells(walled.run(start, *found.period)))) {
    return classify(plain, live, first, inquiry);
  }
  // The walls were counted as cells.
  const BigInt walls = sim.population(start) - sim.population(live);
  if (found.population) *found.population -= walls;
  if (found.cycle) {
    for (BigInt* cells :
         {&found.cycle->min_population, &found.cycle->max_population, &found.cycle->stator.value()})
      *cells -= walls;
  }
  // What repeats only from the second generation on has settled, and is no still life or
  // oscillator.
  if (late && found.kind <= Kind::kOscillator) {
    found = {.kind = Kind::kSettles,
             .period = found.period,
             .settles_at = first,
             .population = found.population,
             .census = found.census};
  }
  if (found.population == 0)
    return {.kind = Kind::kDies, .settles_at = found.settles_at, .population = 0};
  return found;
}

}  // namespace

std::optional<Rule> rule_of_live_cells(const Rule& rule) {
  const auto& plain = rule.definition().live_cells;
  return plain ? std::optional(Rule(*plain, rule.grid())) : std::nullopt;
}

Tree live_cells(const Tree& cells) { return reduced(cells, 1, 0, kLeafLevel); }

bool same_without_walls(Simulator& sim, Simulator& plain, Tree cells, std::int64_t generations) {
  constexpr std::int64_t kLongestCompared = 4096;
  if (generations > kLongestCompared) return false;
  // Each simulator runs all its generations in one go, since a change of rule empties the memo.
  std::vector<Tree> phases = {live_cells(cells)};
  while (std::ssize(phases) <= generations) phases.push_back(live_cells(cells = sim.run(cells, 1)));
  for (std::size_t i = 1; i < phases.size(); ++i) {
    if (!same_cells(plain.run(phases[i - 1], 1), phases[i])) return false;
  }
  return true;
}

Analysis classify_live_cells(Simulator& sim, const Tree& tree, const BigInt& generation,
                             const Inquiry& inquiry) {
  Simulator plain = sim.under(*rule_of_live_cells(sim.rule()));
  const Tree live = live_cells(tree);
  Analysis found = live.empty() || reduced(tree, 0, 1, kLeafLevel).empty()
                       ? classify(plain, live, generation, inquiry)
                       : classify_among_walls(sim, plain, tree, generation, inquiry);
  found.rule = sim.rule().str();
  return found;
}

}  // namespace hashlife
