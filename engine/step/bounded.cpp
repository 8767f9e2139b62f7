#include "engine/step/bounded.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "engine/step/dense/flat_grid.h"
#include "engine/step/periods/period_search.h"
#include "engine/tree/edit.h"
#include "engine/tree/parts.h"

namespace hashlife {
namespace {

// Costs are in squares: the time that the recursion takes to compute one.

// Of the cropping and copying around one step of a tree, for each of its levels.
constexpr double kLevelCost = 30;
// Of a leaf's way into a FlatGrid and back.
constexpr double kLeafCost = 3;
// A tree's first turn. From then on it gets an eighth of what the FlatGrid has spent.
constexpr double kFirstTreeTurn = 4000;
constexpr double kFlatPerTree = 8;

double leaves_in(const Grid& grid, int leaf_level) {
  return static_cast<double>((grid.width >> leaf_level) + 1) *
         static_cast<double>((grid.height >> leaf_level) + 1);
}

}  // namespace

Tree advance_on_grid(Driver& driver, CellCounter& counter, const Tree& tree, const Kernel& kernel,
                     const BigInt& generations, const Waypoints& waypoints) {
  if (!kernel.rule().grid().bounded()) return driver.advance(tree, kernel, generations, waypoints);
  return BoundedRun(driver, counter, waypoints).advance(tree, kernel, generations);
}

Tree BoundedRun::advance(Tree tree, const Kernel& kernel, const BigInt& generations) {
  kernel_ = kernel;
  grid_ = kernel.rule().grid();
  left_ = generations;
  std::optional<double> flat_cost = FlatGrid::generation_cost(kernel, tree.store().budget());
  double turn = kFirstTreeTurn + kLeafCost * leaves_in(grid_, tree.leaf_level());
  for (bool flat = flat_cost && is_crowded(tree); left_ > 0 && !tree.empty(); flat = !flat) {
    try {
      if (flat && flat_cost) {
        turn *= 2;
        run_flat(tree, *flat_cost, kFlatPerTree * turn);
      } else {
        run_tree(tree, flat_cost, turn);
      }
    } catch (const Error& error) {
      // The other way may fit. The FlatGrid is given up if it does not.
      if (error.failure() != Failure::kMemory || !flat_cost) throw;
      if (flat) flat_cost.reset();
      tree.store().shrink();
    }
  }
  return tree;
}

bool BoundedRun::is_crowded(const Tree& tree) const {
  double room = leaves_in(grid_, tree.leaf_level()) / 16;
  return !each_leaf(trimmed(tree), [&](Id /*leaf*/, std::int64_t /*x*/, std::int64_t /*y*/) {
    return --room > 0;
  });
}

void BoundedRun::pass(const BigInt& generations) {
  left_ -= generations;
  if (kernel_.blinks()) kernel_ = kernel_.after(generations);
}

void BoundedRun::run_flat(Tree& tree, double generation_cost, double allowance) {
  constexpr std::int64_t kEndless = std::numeric_limits<std::int64_t>::max();
  const Control& control = tree.store().control();
  FlatGrid flat(tree, kernel_);
  const double gap = std::max(static_cast<double>(waypoints_->gap),
                              64 * kLeafCost * leaves_in(grid_, tree.leaf_level()));
  flat.mark();
  Landmark landmark;
  // `tree` and `left_` change together, so that they still agree after an exception.
  for (BigInt left = left_; left > 0 && allowance > 0;) {
    double spent = 0;
    for (double checked = 0; left > 0 && spent < std::min(gap, allowance);) {
      const std::int64_t length = flat.advance(left.to_int64().value_or(kEndless), driver_->pool());
      left -= length;
      spent += generation_cost * static_cast<double>(length);
      if (spent > checked + kFirstTreeTurn) {
        control.check();
        checked = spent;
      }
      const BigInt period = landmark.age + length;
      if (!(kernel_.blinks() && period.bit(0)) && flat.at_mark()) left -= left / period * period;
      if (landmark.step(length)) flat.mark();
    }
    allowance -= spent;
    driver_->add_cost(spent);
    tree = tree.store().with_second_try([&] { return flat.tree(); });
    pass(left_ - left);
    if (waypoints_->visit) waypoints_->visit(tree, left_);
  }
}

// Goes on for as long as it is less than `allowance` behind what a FlatGrid would have spent.
void BoundedRun::run_tree(Tree& tree, std::optional<double> flat_cost, double allowance) {
  Tree earlier = tree;
  std::string earlier_digest;
  Landmark landmark;
  int length_log2 = 0;
  double behind = 0;
  std::optional<Rect> box = bounding_box(tree);
  while (left_ > 0 && box && behind < allowance) {
    const double before = driver_->cost();
    const BigInt length = step_tree(tree, *box, std::min(left_, BigInt::power_of_two(length_log2)));
    pass(length);
    const double cost = driver_->cost() - before + kLevelCost * tree.level();
    if (flat_cost) behind = std::max(behind + cost - *flat_cost * length.approximately(), 0.0);
    if (length.bit_width() > length_log2 && cost < static_cast<double>(waypoints_->gap)) {
      ++length_log2;
    }
    if (waypoints_->visit) waypoints_->visit(tree, left_);

    box = bounding_box(tree);
    if (left_ == 0) break;
    std::string digest = tree.store().with_second_try([&] { return counter_->digest(tree, box); });
    if (digest == earlier_digest && skip_periods(tree, earlier, landmark.age + length)) {
      box = bounding_box(tree);
    }
    if (!landmark.step(length)) continue;
    if (run_halves(tree, length)) {
      box = bounding_box(tree);
      digest = counter_->digest(tree, box);
    }
    earlier = tree;
    earlier_digest = std::move(digest);
  }
}

// Along an unbounded side, a ship that leaves the rest behind keeps the whole from repeating. Each
// half may repeat, and runs alone for as long as light takes to meet in the gap. False if that is
// not far next to a `step`.
bool BoundedRun::run_halves(Tree& tree, const BigInt& step) {
  constexpr int kLeastSteps = 64;
  if (grid_.width != 0 && grid_.height != 0) return false;
  const auto start = grid_.width == 0 ? &Rect::x : &Rect::y;
  const auto size = grid_.width == 0 ? &Rect::width : &Rect::height;
  BigInt last_gap;
  for (bool ran = false;; ran = true) {
    std::vector<Rect> boxes = far_apart_boxes(tree);
    std::ranges::sort(boxes, {}, start);
    BigInt gap;
    std::array<Rect, 2> halves;
    for (std::size_t i = 1; i < boxes.size(); ++i) {
      const auto middle = boxes.begin() + static_cast<std::ptrdiff_t>(i);
      const Rect near = std::accumulate(boxes.begin(), middle, boxes.front(), hull);
      if (const BigInt between = (*middle).*start - near.*start - near.*size; between > gap) {
        gap = between;
        halves = {near, std::accumulate(middle, boxes.end(), *middle, hull)};
      }
    }
    const BigInt length = std::min(left_, gap / (2 * kernel_.rule().range()));
    // Halves that keep their distance are left to the search for a period of the whole.
    const BigInt change = std::max(gap - last_gap, last_gap - gap);
    if (length < step * kLeastSteps || change < kLeastSteps + (gap >> 8)) return ran;
    last_gap = gap;
    // Until both are done, the last whole generation is this one.
    Waypoints within{.gap = waypoints_->gap};
    if (waypoints_->visit)
      within.visit = [&](const Tree& /*half*/, const BigInt& /*left*/) {
        waypoints_->visit(tree, left_);
      };
    Tree both = tree.like(kEmpty, tree.level(), 0, 0);
    for (const Rect& half : halves) {
      both = united(both, BoundedRun(*driver_, *counter_, within)
                              .advance(trimmed(cropped(tree, half)), kernel_, length));
    }
    tree = both;
    pass(length);
    if (waypoints_->visit) waypoints_->visit(tree, left_);
  }
}

// Goes a power of two of the generations wanted, or all of them, and returns how many.
BigInt BoundedRun::step_tree(Tree& tree, const Rect& box, const BigInt& wanted) {
  const int range = kernel_.rule().range();
  const bool torus = grid_.shape == Grid::Shape::kTorus;
  // On a torus, one layer of copies; otherwise the distance to the nearest edge.
  BigInt room = wanted * range;
  const Rect area = grid_.area();
  const auto limit = [&](BigInt Rect::*start, BigInt Rect::*size) {
    const BigInt before = box.*start - area.*start;
    if (area.*size == 0) return;
    room = std::min(room, torus ? area.*size : std::min(before, area.*size - box.*size - before));
  };
  limit(&Rect::x, &Rect::width);
  limit(&Rect::y, &Rect::height);
  const BigInt most = std::max(room / range, BigInt(1));
  BigInt length = most == wanted ? wanted : BigInt::power_of_two(most.bit_width() - 1);
  const std::int64_t depth = (torus ? *length.to_int64() : 1) * range;

  // A long step shows the whole generations on its way too.
  Waypoints within{.gap = waypoints_->gap};
  if (waypoints_->visit) {
    within.visit = [&](const Tree& reached, const BigInt& left) {
      if (left > 0) waypoints_->visit(within_grid(reached), left_ - length + left);
    };
  }
  tree =
      within_grid(driver_->advance(with_surroundings(tree, box, depth), kernel_, length, within));
  return length;
}

Tree BoundedRun::with_surroundings(const Tree& tree, const Rect& box, std::int64_t depth) const {
  Tree all = tree;
  for (const Grid::Seam& seam : grid_.seams(grid_.area(box), depth)) {
    if (!overlap(seam.from, box)) continue;
    const Rect image = seam.turn(seam.from);
    all = united(all, turned(trimmed(cropped(tree, seam.from)), seam.turn)
                          .moved(seam.to.x - image.x, seam.to.y - image.y));
  }
  return all;
}

Tree BoundedRun::within_grid(const Tree& tree) const {
  return unpadded(cropped(tree, grid_.area(tree.square())));
}

// A pattern that has moved repeats only if the grid looks the same from its new place.
bool BoundedRun::skip_periods(Tree& tree, const Tree& earlier, const BigInt& period) {
  if (left_ < period || (kernel_.blinks() && period.bit(0))) return false;
  const auto move = displacement(earlier, tree);
  if (!move) return false;
  const bool torus = grid_.shape == Grid::Shape::kTorus;
  if (!torus && !grid_.open_along(move->dx, move->dy)) return false;
  const BigInt periods = left_ / period;
  const auto [dx, dy] = grid_.wrapped(move->dx * periods, move->dy * periods);
  const Tree moved = tree.moved(dx, dy);
  Tree folded = within_grid(moved);
  // It may now lie across edges, and a shift can carry it across one more.
  for (int across = -2; across <= 2 && torus; ++across) {
    for (int down = -2; down <= 2; ++down) {
      const auto [x, y] = grid_.image_offset(across, down);
      folded = united(folded, within_grid(moved.moved(x, y)));
    }
  }
  tree = folded;
  left_ -= periods * period;
  return true;
}

}  // namespace hashlife
