#include "engine/step/streams/stream_life.h"

#include <map>
#include <ranges>

#include "engine/step/streams/layers.h"

namespace hashlife {

Stretch StreamLife::advance(const Start& start, const Order& order) {
  if (!start.kernel.bitwise()) return {start.tree};
  use_rule(start.kernel);
  axes_ = order.axes;
  // Lanes are proved for steps that are multiples of the ships' period, so no clock applies.
  return hashing_->jump(start,
                        {.limit = order.limit, .allowance = order.allowance, .aside = order.aside},
                        [this](StepPlan& plan) { add_layers(plan); });
}

void StreamLife::use_rule(const Kernel& kernel) {
  if (kernel_ && !kernel_->rule().steps_like(kernel.rule())) cache_.reset();
  if (!cache_)
    cache_ = std::make_unique<LaneCache>(hashing_->recursion().workers().front().store());
  kernel_ = kernel;
}

// Gives each step of the middle levels a layered twin, and leads the steps of the top level into
// those.
void StreamLife::add_layers(StepPlan& plan) {
  top_level_ = std::min(plan.steps().back().level, Lanes::kHighestLevel + 1);
  if (top_level_ <= Layers::kLowestSquare) return;
  layered_steps_.clear();
  std::map<const Step*, const Step*> twins;
  for (Step& plain : plan.steps()) {
    if (plain.level < Layers::kLowestSquare || plain.level > top_level_) continue;
    Step* step = &plain;
    if (plain.level < top_level_) {
      twins[&plain] = step = &layered_steps_.emplace_back(LayeredStep{plain, &plain});
      step->tag += 1;
      step->linked = false;
    }
    step->variant = this;
    if (plain.level == Layers::kLowestSquare) continue;
    step->first = twins[step->first];
    step->second = twins[step->second];
  }
}

void StreamLife::compute(Worker& worker, const Step& step, std::span<const Quad> squares,
                         Id* results) {
  if (step.level < top_level_)
    return compute_layered(worker, static_cast<const LayeredStep&>(step), squares, results);
  step_together(worker, step, squares, results);
  for (Id& result : std::span(results, squares.size()))
    result = Layers(worker).flattened(result, step.level - 1);
}

void StreamLife::compute_layered(Worker& worker, const LayeredStep& step,
                                 std::span<const Quad> squares, Id* results) {
  const std::size_t count = squares.size();
  // Only at full speed does a result lie in the middle, where the sorting expects it.
  const bool full_speed = step.plain->tag == StepPlan::kFullSpeedTag;
  worker.work.layered += count;
  Layers layers(worker);
  Worker::Frame frame(worker);

  worker.store().prefetch_children(squares);

  // 1. Layers whose lanes do not meet are stepped apart. `order` lists those squares first.
  auto* order = frame.scratch<std::size_t>(count);
  Quad* parts = frame.scratch<Quad>(2 * count);
  std::size_t apart = 0;
  for (std::size_t i = 0, together = count; i < count; ++i) {
    const auto two = full_speed ? layers.of(squares[i]) : std::nullopt;
    if (two && never_meet(worker, *two, step.level)) {
      std::ranges::copy(*two, parts + 2 * apart);
      order[apart++] = i;
      worker.work.parted += two->front().empty() || two->back().empty() ? 0 : 1;
    } else {
      order[--together] = i;
    }
  }
  Id* stepped = frame.ids(2 * count);
  hashing_->recursion().solve(worker, *step.plain, {parts, 2 * apart}, stepped);
  Id* pairs = frame.ids(apart);
  layers.pair_all({stepped, 2 * apart}, pairs);
  for (std::size_t i = 0; i < apart; ++i) results[order[i]] = pairs[i];

  // 2. The other squares go on as usual, and the lowest have their results sorted into layers.
  const std::span<Quad> rest(parts, count - apart);
  for (std::size_t i = 0; i < rest.size(); ++i) rest[i] = squares[order[apart + i]];
  layers.open_children(rest, step.level, frame);
  step_together(worker, step, rest, stepped);
  const bool sorting = full_speed && step.level == Layers::kLowestSquare;
  for (std::size_t i = 0; i < rest.size(); ++i)
    results[order[apart + i]] = sorting ? sorted(worker, stepped[i], rest[i]) : stepped[i];
}

// The plain recursion, except that four pairs are joined into one pair.
void StreamLife::step_together(Worker& worker, const Step& step, std::span<const Quad> squares,
                               Id* results) {
  Worker::Frame frame(worker);
  const std::span<Quad> joined = hashing_->recursion().both_stages(worker, frame, step, squares);
  if (step.level > Layers::kLowestSquare) Layers(worker).gather(joined, frame);
  worker.intern<Quad>(joined, results);
}

bool StreamLife::never_meet(Worker& worker, const std::array<Quad, 2>& layers, int level) {
  if (layers[0].empty() || layers[1].empty()) return true;
  for (std::size_t axis = 0; axis < kAxes.size(); ++axis) {
    if (axes_[axis] && Lanes(worker, *cache_, *kernel_, axis).never_meet(layers, level))
      return true;
  }
  return false;
}

// The result of a square as a pair, if the square holds only ships.
Id StreamLife::sorted(Worker& worker, Id result, const Quad& square) {
  for (std::size_t axis = 0; axis < kAxes.size() && result != kEmpty; ++axis) {
    if (!axes_[axis]) continue;
    const auto bands = Lanes(worker, *cache_, *kernel_, axis).of(square, Layers::kLowestSquare);
    if (bands) return Layers(worker).sorted(result, kAxes[axis], *bands);
  }
  return result;
}

std::array<double, kAxes.size()> StreamLife::passing_shares(const Kernel& kernel,
                                                            double most_wasted) {
  std::array<double, kAxes.size()> shares{};
  use_rule(kernel);
  Worker& worker = hashing_->recursion().workers().front();
  double weight = 0;
  for (const Worker::Sample& sample : std::views::reverse(worker.samples(Worker::kAllSquares))) {
    if (most_wasted <= 0) break;
    weight += static_cast<double>(sample.weight);
    if (sample.level > Lanes::kHighestLevel) continue;
    const std::uint64_t before = worker.work.squares;
    bool wasted = true;
    for (std::size_t axis = 0; axis < kAxes.size(); ++axis) {
      if (!Lanes(worker, *cache_, kernel, axis).pass_each_other(sample.square, sample.level))
        continue;
      shares[axis] += static_cast<double>(sample.weight);
      wasted = false;
    }
    if (wasted) most_wasted -= static_cast<double>(worker.work.squares - before);
  }
  for (double& share : shares) share /= std::max(weight, 1.0);
  return shares;
}

}  // namespace hashlife
