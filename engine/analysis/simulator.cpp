#include "engine/analysis/simulator.h"

#include "engine/step/way/costs.h"
#include "engine/tree/edit.h"

namespace hashlife {
namespace {

// What a jump, a bounding box and a digest cost for each level, beside the squares that they
// compute.
constexpr double kCostPerLevel = 20;

}  // namespace

void Simulator::reset() {
  constexpr std::size_t kMostKeptSites = 1024;
  cost_at_start_ = driver_->work().cost;
  charged_ = 0;
  effort_.reset();
  shapes_.trim();
  for (std::optional<TileField>* field : {&field_, &field_for_lists_}) {
    if (*field && (*field)->capacity() > kMostKeptSites) field->reset();
  }
}

bool Simulator::hexagonal() {
  if (!hexagonal_) hexagonal_ = rule().hexagonal();
  return *hexagonal_;
}

TileField& Simulator::field() { return field_ ? *field_ : field_.emplace(*store_); }

CellList Simulator::advance(const CellList& cells, std::int64_t ticks) {
  constexpr std::int64_t kMostTicksOnTiles = 1024;
  constexpr std::size_t kFewCells = 256;
  if (ticks == 0 || cells.empty()) return cells;
  if (!kernel_.bitwise() || ticks > kMostTicksOnTiles)
    return cells_of(advance(tree_of(cells), ticks));
  cells.size() < kFewCells ? stop_check_.poll() : store_->control().check();
  TileField& tiles = field_for_lists_ ? *field_for_lists_ : field_for_lists_.emplace(*store_);
  load(tiles, cells);
  charge(costs::kTilePass * static_cast<double>(tiles.advance(kernel_, ticks * tick())));
  return cells_of(tiles, store_->budget());
}

const std::vector<Symmetry>& Simulator::symmetries() {
  if (symmetries_.empty()) symmetries_ = rule().symmetries();
  return symmetries_;
}

void Simulator::charge(double cost) {
  charged_ += cost;
  if (effort_ && spent() > *effort_) throw OutOfEffort();
}

Tree Simulator::run(const Tree& tree, const BigInt& generations) {
  // The effort is checked this often.
  constexpr double kGap = 1 << 22;
  charge(kCostPerLevel * tree.level());
  return driver_->advance(
      tree, kernel_, generations,
      {[this](const Tree& /*tree*/, const BigInt& /*left*/) { charge(0); }, kGap});
}

BigInt Simulator::population(const Tree& tree) {
  return tree.store().with_second_try([&] { return driver_->counter().population(tree); });
}

Residue Simulator::terms(const Tree& tree, const BigInt& far) {
  return tree.store().with_second_try(
      [&] { return driver_->counter().terms_from(tree, far, far); });
}

PeriodSearch Simulator::search_from(const Tree& tree, std::optional<Rect> fixed_window) {
  const Grid& grid = rule().grid();
  return {
      tree, [this, fixed_window, &grid](const Tree& cells) {
        return cells.store().with_second_try([&] {
          return fixed_window
                     ? sighting_of(driver_->counter(), cropped(cells, *fixed_window), true, true)
                     : sighting_of(driver_->counter(), cells, grid.width != 0, grid.height != 0);
        });
      }};
}

std::optional<Displacement> Simulator::repeats_after(const Tree& tree, std::int64_t ticks) {
  auto move = displacement(tree, advance(tree, ticks));
  if (move && !rule().grid().open_along(move->dx, move->dy)) move.reset();
  return move;
}

std::optional<Motion> Simulator::least_period(const Tree& tree, std::int64_t multiple) {
  const auto move = repeats_after(tree, multiple);
  if (!move) return std::nullopt;
  // A period's move is a whole part of the multiple's, which spares most of the tests.
  const std::int64_t period = least_divisor(multiple, [&](std::int64_t ticks) {
    const std::int64_t parts = multiple / ticks;
    return move->dx / parts * parts == move->dx && move->dy / parts * parts == move->dy &&
           repeats_after(tree, ticks).has_value();
  });
  return Motion{period, {move->dx / (multiple / period), move->dy / (multiple / period)}};
}

std::int64_t least_divisor(std::int64_t multiple, absl::FunctionRef<bool(std::int64_t)> passes) {
  std::int64_t least = multiple;
  for (std::int64_t prime = 2, rest = multiple; rest > 1; ++prime) {
    if (prime * prime > rest) prime = rest;
    if (rest % prime != 0) continue;
    while (least % prime == 0 && passes(least / prime)) least /= prime;
    while (rest % prime == 0) rest /= prime;
  }
  return least;
}

}  // namespace hashlife
