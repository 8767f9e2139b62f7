#include "engine/analysis/simulator.h"

#include "engine/step/bounded.h"
#include "engine/tree/edit.h"

namespace hashlife {
namespace {

// Of a jump, a box and a digest beside the squares that they compute.
constexpr double kCostPerLevel = 20;

}  // namespace

const std::vector<Symmetry>& Simulator::symmetries() {
  if (symmetries_.empty()) symmetries_ = rule().symmetries();
  return symmetries_;
}

void Simulator::charge(double squares) {
  charged_ += squares;
  if (effort_ && spent() > *effort_) throw OutOfEffort();
}

Tree Simulator::run(const Tree& tree, const BigInt& generations) {
  constexpr std::uint64_t kGap = std::uint64_t{1} << 22;
  charge(kCostPerLevel * tree.level());
  const Waypoints waypoints = {[this](const Tree& /*tree*/, const BigInt& /*left*/) { charge(0); },
                               kGap};
  return advance_on_grid(*driver_, *counter_, tree, kernel_, generations, waypoints);
}

BigInt Simulator::population(const Tree& tree) {
  return tree.store().with_second_try([&] { return counter_->population(tree); });
}

Residue Simulator::terms(const Tree& tree, const BigInt& far) {
  return tree.store().with_second_try([&] { return counter_->terms_from(tree, far, far); });
}

PeriodSearch Simulator::search_from(const Tree& tree, std::optional<Rect> fixed_window) {
  const Grid& grid = rule().grid();
  return {tree, [this, fixed_window, &grid](const Tree& cells) {
            return cells.store().with_second_try([&] {
              return fixed_window
                         ? place_print(*counter_, cropped(cells, *fixed_window), true, true)
                         : place_print(*counter_, cells, grid.width != 0, grid.height != 0);
            });
          }};
}

std::optional<std::int64_t> Simulator::step(PeriodSearch& search) {
  return search.step([this](const Tree& tree, std::int64_t ticks) { return advance(tree, ticks); });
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
