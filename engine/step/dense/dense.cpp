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

// Runs rounds until the order is carried out. `round` does one, and returns nothing if it cannot.
Stretch in_rounds(absl::FunctionRef<Tree()> result, double sites, const Start& start,
                  const Order& order, absl::FunctionRef<std::optional<TileRound>()> round) {
  const std::int64_t most_rounds = capped(order.limit) / TileField::kRoundGenerations;
  Work work = {.cost = costs::of_tile_conversion(sites)};
  std::int64_t rounds = 0;
  auto verdict = Order::Verdict::kGoOn;
  while (verdict == Order::Verdict::kGoOn && rounds < most_rounds &&
         (rounds == 0 || work.cost < order.allowance)) {
    const std::optional<TileRound> done = round();
    if (!done) break;
    work.cost += done->cost;
    ++rounds;
    if (order.judge) verdict = order.judge(*done);
  }
  if (verdict == Order::Verdict::kAbandon) return {start.tree, {0, work}};
  return {result(), {rounds * TileField::kRoundGenerations, work}};
}

TileRound round_of_tiles(TileField& field, const Kernel& kernel, ThreadPool& pool) {
  const TileField::Activity activity = field.advance_round(kernel, pool);
  const auto sites = static_cast<double>(field.sites());
  const double passes =
      static_cast<double>(activity.computed) * costs::kTilePass * kernel.tile_cost();
  // About half of what hashing spends on a window is in the base case, which follows the rule as a
  // tile does.
  const double novel_cost =
      static_cast<double>(activity.novel) * costs::kNovelWindow * (1 + kernel.tile_cost()) / 2;
  return {passes + sites * costs::kIdleSite + costs::kEmptyRound, sites, novel_cost};
}

// Cells go in the same rounds as tiles, so that one switch serves both.
Stretch advance_cells(const Tree& tree, const Start& start, const Order& order) {
  CellField field(tree);
  const double sites = field.cells() / costs::kCellsPerSite;

  return in_rounds([&] { return field.tree(); }, sites, start, order,
                   [&]() -> std::optional<TileRound> {
                     if (!field.has_room_for(TileField::kRoundGenerations)) return std::nullopt;
                     std::size_t changed = 0;
                     for (int i = 0; i < TileField::kRoundGenerations; ++i)
                       changed += field.advance(start.kernel);
                     const double cost =
                         static_cast<double>(changed) * costs::kChangedCell + costs::kEmptyRound;

                     return TileRound{cost, sites};
                   });
}

// One array holds the pattern's box, and follows it.
Stretch advance_box(const Start& start, const Order& order) {
  constexpr int kHighestLevel = 20;
  const Tree tree = trimmed(start.tree);
  if (tree.level() > kHighestLevel) return {start.tree};
  Store& store = tree.store();
  const Kernel& kernel = start.kernel;
  Charge arrays(store.budget());
  // The charge is for this generation's array and the next one's.
  const auto charge_for = [&](const BigInt& width, const BigInt& height) {
    const int margins = 2 * (kernel.rule().range() + kLeafSide);
    const double cells = ((width + margins) * (height + margins)).approximately();
    arrays.set(std::max(arrays.bytes(), static_cast<std::size_t>(2 * cells)));
    return cells;
  };
  const Rect box = bounding_box(tree).value_or(Rect());
  Work work = {.cost = costs::kFlatSetUp +
                       charge_for(box.width, box.height) * costs::kPatchCellConversion};
  Patch patch(store, store.quad(tree.root()), tree.level(), tree.leaf_level());
  std::int64_t done = 0;
  for (; done == 0 || (done < order.limit && work.cost < order.allowance && !patch.empty());
       ++done) {
    store.control().check();
    work.cost += charge_for(patch.window().width, patch.window().height) * kernel.cell_cost();
    patch = kernel.advance_patch(patch, done);
  }
  const CellWindow& last = patch.window();
  return {built_from_leaves(store, tree.leaf_level(), last.width, last.height,
                            [&](std::int64_t x, std::int64_t y) {
                              return patch.leaf_at(last.x + x, last.y + y, tree.leaf_level());
                            })
              .moved(tree.x() + last.x, tree.y() + last.y),
          {done, work}};
}

}  // namespace

Stretch advance_tiles(ThreadPool& pool, const Start& start, const Order& order) {
  if (start.kernel.long_range()) return advance_box(start, order);
  const Tree tree = trimmed(start.tree);
  if (order.limit < TileField::kRoundGenerations || tree.level() > TileField::kHighestLevel)
    return {start.tree};
  if (start.kernel.cell_by_cell() && CellField::suits(tree))
    return advance_cells(tree, start, order);
  if (!start.kernel.bitwise()) return {start.tree};
  TileField field(tree.store());
  field.load(tree);
  return in_rounds([&] { return field.tree(tree.x(), tree.y()); },
                   static_cast<double>(field.sites()), start, order,
                   [&] { return std::optional(round_of_tiles(field, start.kernel, pool)); });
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
