#include "engine/step/dense/dense.h"

#include "engine/step/dense/cell_field.h"
#include "engine/step/dense/flat_grid.h"
#include "engine/step/dense/tile_field.h"
#include "engine/step/way/costs.h"

namespace hashlife {
namespace {

std::int64_t capped(const BigInt& generations) {
  return generations.to_int64().value_or(std::numeric_limits<std::int64_t>::max());
}

// The same rounds as those of tiles, so that one switch serves both. A site stands for 64 cells.
Stretch advance_cells(const Tree& tree, const Kernel& kernel, const Order& order,
                      std::int64_t most_rounds) {
  CellField field(tree);
  const double sites = field.cells() / 64;
  Work work = {.cost = costs::of_tile_conversion(sites)};
  std::int64_t rounds = 0;
  StopCheck stop_check(tree.store().control());
  for (bool go_on = true; go_on;) {
    std::size_t changed = 0;
    for (int i = 0; i < TileField::kRoundGenerations; ++i) changed += field.advance(kernel);
    const double cost = static_cast<double>(changed) * costs::kChangedCell + costs::kEmptyRound;
    cost > costs::kTileSetUp ? tree.store().control().check() : stop_check.poll();
    work.cost += cost;
    ++rounds;
    go_on = (!order.go_on || order.go_on({cost, sites})) && rounds < most_rounds &&
            work.cost < order.allowance && field.has_room_for(TileField::kRoundGenerations);
  }
  return {field.tree(), {rounds * TileField::kRoundGenerations, work}};
}

}  // namespace

Stretch advance_tiles(ThreadPool& pool, const Start& start, const Order& order) {
  const Tree tree = trimmed(start.tree);
  const std::int64_t most_rounds = capped(order.limit) / TileField::kRoundGenerations;
  if (most_rounds == 0 || tree.level() > TileField::kHighestLevel) return {start.tree};
  if (start.kernel.cell_by_cell() && CellField::suits(tree))
    return advance_cells(tree, start.kernel, order, most_rounds);
  if (!start.kernel.bitwise()) return {start.tree};
  TileField field(tree);
  Work work = {.cost = costs::of_tile_conversion(static_cast<double>(field.sites()))};
  std::int64_t rounds = 0;
  for (bool go_on = true; go_on;) {
    TileField::Activity activity;
    field.advance_round(start.kernel, pool, activity);
    const auto sites = static_cast<double>(field.sites());
    const double cost =
        static_cast<double>(activity.computed) * costs::kTilePass * start.kernel.tile_cost() +
        sites * costs::kIdleSite + costs::kEmptyRound;
    // About half of what hashing spends on a window is in the base case, which follows the rule as
    // a tile does.
    const double novel_cost = static_cast<double>(activity.novel) * costs::kNovelWindow *
                              (1 + start.kernel.tile_cost()) / 2;
    work.cost += cost;
    ++rounds;
    go_on = (!order.go_on || order.go_on({cost, sites, novel_cost})) && rounds < most_rounds &&
            work.cost < order.allowance;
  }
  return {field.tree(), {rounds * TileField::kRoundGenerations, work}};
}

Stretch advance_flat_grid(ThreadPool& pool, const Start& start, const Order& order) {
  constexpr int kPassesPerCheck = 16;
  const auto costs = FlatGrid::costs_for(start.kernel);
  if (!costs) return {start.tree};
  FlatGrid flat(start.tree, start.kernel);
  Work work = {.cost = costs->conversion};
  const std::int64_t most = capped(order.limit);
  std::int64_t done = 0;
  for (std::int64_t passes = 0; done == 0 || (done < most && work.cost < order.allowance);
       ++passes) {
    // Reading the clock would take as long as a pass of a tiny grid.
    if (costs->generation > kPassesPerCheck || passes % kPassesPerCheck == 0)
      start.tree.store().control().check();
    const std::int64_t length = flat.advance(most - done, pool);
    done += length;
    work.cost += costs->generation * static_cast<double>(length);
  }
  return {flat.tree(), {done, work}};
}

}  // namespace hashlife
