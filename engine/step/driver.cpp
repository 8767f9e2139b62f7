#include "engine/step/driver.h"

#include <cassert>

#include "engine/step/grids/edges.h"
#include "engine/step/policy/adaptive_policy.h"

namespace hashlife {

Driver::Driver(Store& store, std::size_t threads, MakePolicy make_policy)
    : make_policy_(std::move(make_policy)),
      counter_(store),
      pool_(threads, &store.control()),
      hashing_(store, pool_) {}

Tree Driver::advance(Tree tree, Kernel kernel, const BigInt& generations, const Visitor& visitor,
                     const TakeApart& take_apart) {
  assert(tree.empty() || tree.leaf_level() == kernel.rule().leaf_level());
  // The run belongs to this call until it returns. So nothing of it outlives an exception, and a
  // visitor may use the driver.
  std::unique_ptr<Run> run = run_for(tree, kernel);
  Store& store = tree.store();
  BigInt left = generations;
  // If the last call ended on a side trip, this one goes on from where that began, unless it is far
  // shorter than the trip.
  if (left > 0) {
    const std::optional<SideTrip> trip = std::exchange(run->side_trip, {});
    if (trip && trip->generations <= left * policy::kLongestUndoneSideTrip) {
      left += trip->generations;
      run->elapsed -= trip->generations;
      kernel = kernel.after(trip->generations);
      tree = trip->from;
    }
  }
  const Tree first_tree = tree;
  const BigInt first_left = left;
  PatternProbe probe(tree, kernel, hashing_, streams_, signals_);
  const Situation now = {left, generations, kernel, visitor.gap, probe};

  while (left > 0 && !tree.empty()) {
    store.control().check();
    Order order;
    try {
      order = run->policy->next(now);
      if (order.collect_first) store.shrink();
      const Start start = {tree, kernel, run->elapsed};
      const bool direct = static_cast<std::size_t>(order.way) < kDirectWayCount;
      const auto [later, outcome] = [&] {
        if (!direct) return run->periods.advance(start, order, take_apart);
        return order.from_start ? step_again(first_tree, first_left - left, start, order)
                                : step(start, order);
      }();
      assert(outcome.generations <= order.limit && order.limit <= left);

      if (order.aside && direct && outcome.generations == left) run->side_trip = {tree, left};
      tree = later;
      if (kernel.blinks()) kernel = kernel.after(outcome.generations);
      left -= outcome.generations;
      run->elapsed += outcome.generations;
      work_[static_cast<std::size_t>(order.way)] += outcome.work;
      all_work_ += outcome.work;
      run->policy->note(order, outcome, now);
    } catch (const Error& error) {
      if (error.failure() != Failure::kMemory || !run->policy->retry(order)) throw;
      run->periods.drop_search();
      store.shrink();
    }
    // After a side trip, the first stretches may end before the generation that the caller is at.
    if (visitor.visit && left <= generations) visitor.visit(tree, left);
  }

  run->tree = tree;
  run->odd = kernel.odd();
  last_run_ = std::move(run);
  return tree;
}

Stretch Driver::step(const Start& start, const Order& order) {
  const Stepper& way = ways_[static_cast<std::size_t>(order.way)];
  Charge scratch(start.tree.store().budget());
  scratch.set(pool_.size() * (start.kernel.working_bytes() +
                              (order.way == Way::kHashing ? start.kernel.base_case_bytes() : 0)));
  const bool within_edges = start.kernel.rule().grid().bounded() && order.way != Way::kFlatGrid;
  return within_edges ? advance_within_edges(way, start, order) : way(start, order);
}

Stretch Driver::step_again(const Tree& first, const BigInt& done, const Start& now, Order order) {
  order.limit += done;
  Stretch stretch = step({first, now.kernel.after(done), now.elapsed - done}, order);
  stretch.outcome.generations -= done;
  return stretch.outcome.generations > 0 ? stretch : Stretch{now.tree, {0, stretch.outcome.work}};
}

std::unique_ptr<Driver::Run> Driver::run_for(const Tree& tree, const Kernel& kernel) {
  std::unique_ptr<Run> last = std::move(last_run_);
  if (last && last->rule == kernel.rule() && last->odd == kernel.odd() &&
      last->tree.root() == tree.root() && last->tree.square() == tree.square()) {
    last->tree = Tree(tree.store());
    return last;
  }
  return std::make_unique<Run>(Run{make_policy_ ? make_policy_(kernel)
                                                : std::make_unique<policy::AdaptivePolicy>(
                                                      kernel, tree.store().budget().limit()),
                                   PeriodSkipper(counter_, std::bind_front(&Driver::step, this)), 0,
                                   Tree(tree.store()), kernel.rule(), kernel.odd()});
}

}  // namespace hashlife
