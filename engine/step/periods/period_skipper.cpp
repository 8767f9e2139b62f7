#include "engine/step/periods/period_skipper.h"

#include <numeric>

#include "engine/step/grids/edges.h"
#include "engine/step/periods/far_apart.h"
#include "engine/step/periods/ship_probe.h"
#include "engine/step/way/costs.h"

namespace hashlife {

Stretch PeriodSkipper::advance(const Start& start, const Order& order,
                               const TakeApart& take_apart) {
  experiment_ = {.way = order.search.way, .clock = order.clock, .axes = order.axes};
  work_ = {};
  const auto solved = [this] { return whole_ || (!parts_.empty() && solved_ == parts_.size()); };
  Stretch stretch = {start.tree};
  if (!solved() && order.way == Way::kShipProbe) {
    stretch = probe_ship(start, order);
  } else {
    if (!solved() && order.search.take_apart) {
      if (take_apart) adopt(start, take_apart(start.tree, start.kernel, order.allowance));
    } else if (!solved() && order.allowance > 0) {
      if (order.search.restart || parts_.empty()) start_search(start, order.search.stride);
      search(order.allowance);
    }
    if (solved())
      stretch = whole_ ? skip_whole(start, order.limit) : skip_parts(start, order.limit);
  }
  stretch.outcome.work = work_;
  if (whole_) stretch.outcome.known_period = whole_->period;
  return stretch;
}

void PeriodSkipper::drop_search() {
  search_.reset();
  parts_.clear();
  solved_ = 0;
  never_meet_ = false;
}

Tree PeriodSkipper::run(Tree tree, Kernel kernel, const BigInt& generations) {
  Order order = experiment_;
  for (order.limit = generations; order.limit > 0 && !tree.empty();) {
    tree.store().control().check();
    const Stretch stretch = other_ways_({tree, kernel, 0}, order);
    // Hashing applies wherever another way does not.
    if (stretch.outcome.generations == 0) order.way = Way::kHashing;
    tree = stretch.tree;
    if (kernel.blinks()) kernel = kernel.after(stretch.outcome.generations);
    order.limit -= stretch.outcome.generations;
    work_ += stretch.outcome.work;
  }
  return tree;
}

// Confirming the guess takes one period. It stops on the way at the generation from which whole
// periods lead to the limit.
Stretch PeriodSkipper::probe_ship(const Start& start, const Order& order) {
  if (start.kernel.blinks() || start.kernel.rule().grid().bounded()) return {start.tree};
  drop_search();
  kernel_ = start.kernel;
  const auto period =
      guess_ship_period(start.tree, *counter_, order.search.longest_period, from_start(), [&] {
        work_.cost += costs::kSighting;
        return work_.cost < order.allowance;
      });
  if (!period) return {start.tree};
  const BigInt part = order.limit - (order.limit - 1) / *period * *period;
  const Tree partway = run(start.tree, start.kernel, part);
  if (const auto move = displacement(start.tree, run(partway, start.kernel, *period - part))) {
    whole_ = {*period, *move};
    whole_from_ = start.elapsed;
  }
  return {partway, {part}};
}

void PeriodSkipper::start_search(const Start& start, std::int64_t stride) {
  drop_search();
  kernel_ = start.kernel;
  began_ = start.elapsed;
  // Under a blinking background, equal cells have equal futures only an even number of generations
  // apart.
  stride_ = kernel_->blinks() ? std::lcm(stride, 2) : stride;
  for (const Rect& box : far_apart_boxes(start.tree, grid()))
    parts_.push_back({unpadded(cropped(start.tree, box)), {}});
}

void PeriodSkipper::adopt(const Start& start, std::vector<PeriodicPart> objects) {
  if (objects.empty()) return;
  drop_search();
  kernel_ = start.kernel;
  began_ = start.elapsed;
  parts_ = std::move(objects);
  solved_ = parts_.size();
  never_meet_ = true;
}

void PeriodSkipper::search(double allowance) {
  while (work_.cost < allowance && solved_ < parts_.size()) {
    if (!search_) {
      search_.emplace(parts_[solved_].cells, [this](const Tree& cells) {
        return sighting_of(*counter_, cells, !grid().uniform_along(1, 0),
                           !grid().uniform_along(0, 1));
      });
    }
    work_.cost += costs::kSighting;
    if (const auto repeat = search_->step(from_start(stride_))) confirm(*repeat);
  }
}

// Fingerprints only suggest a period. If the cells do not bear it out, the next order starts a new
// search.
void PeriodSkipper::confirm(const PeriodSearch::Repeat& repeat) {
  constexpr std::int64_t kLooksForEnvelope = 32;
  search_.reset();
  const Motion motion = {repeat.period * stride_, repeat.move};
  if (!grid().uniform_along(motion.move.dx, motion.move.dy)) return drop_search();
  PeriodicPart& part = parts_[solved_];
  if (parts_.size() == 1) {
    const std::int64_t first = (repeat.later.generation - repeat.period) * stride_;
    if (same_cells(run(part.cells, *kernel_, first).moved(motion.move.dx, motion.move.dy),
                   repeat.later.tree)) {
      whole_ = motion;
      whole_from_ = began_ + first;
    }
    return drop_search();
  }
  const auto enveloped = with_envelope(motion, part.cells, grid(), kernel_->rule().range(),
                                       kLooksForEnvelope, from_start());
  if (!enveloped) return drop_search();
  part.motion = *enveloped;
  ++solved_;
}

Stretch PeriodSkipper::skip_whole(const Start& start, const BigInt& limit) {
  // The period may be known to hold only from a little later on.
  const BigInt wait = std::clamp(whole_from_ - start.elapsed, BigInt(0), limit);
  const BigInt periods = (limit - wait) / whole_->period;
  return {shifted(run(start.tree, start.kernel, wait), grid(), whole_->move.dx * periods,
                  whole_->move.dy * periods),
          {wait + periods * whole_->period}};
}

// Each part is run through what is left of its last period, so a skip that is shorter than that
// gains nothing.
Stretch PeriodSkipper::skip_parts(const Start& start, const BigInt& limit) {
  std::vector<Motion> motions;
  std::ranges::transform(parts_, std::back_inserter(motions), &PeriodicPart::motion);
  const std::int64_t longest = std::ranges::max(motions, {}, &Motion::period).period;
  const BigInt age = start.elapsed - began_;
  const auto meeting =
      never_meet_ ? std::nullopt : time_apart(motions, grid(), kernel_->rule().range());
  const BigInt length = meeting ? std::min(limit, *meeting - age) : limit;
  Stretch stretch = {start.tree, {0, {}, longest}};
  if (length >= longest)
    stretch = {cells_at(parts_, age + length, grid(), from_start()), {length, {}, longest}};
  if (length == limit) return stretch;
  drop_search();
  stretch.outcome.known_period.reset();
  return stretch;
}

}  // namespace hashlife
