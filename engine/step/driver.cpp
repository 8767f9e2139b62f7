#include "engine/step/driver.h"

#include <cassert>

#include "engine/step/grids/edges.h"
#include "engine/step/periods/far_apart.h"
#include "engine/step/policy/adaptive_policy.h"

namespace hashlife {

class Driver::Probe : public PatternProbe {
 public:
  Probe(const Tree& tree, const Kernel& kernel, StreamLife& streams)
      : tree_(tree), kernel_(kernel), streams_(streams) {}

  [[nodiscard]] int level() const override { return trimmed(tree_).level(); }

  Leaves leaves(absl::FunctionRef<bool(const Leaves&)> go_on) override {
    Leaves found;
    std::array<Id, 1024> recent{};
    StopCheck stop_check(tree_.store().control());
    each_leaf(trimmed(tree_), [&](Id leaf, std::int64_t /*x*/, std::int64_t /*y*/) {
      stop_check.poll();
      found.count += 1;
      found.repeats += std::exchange(recent[leaf * 0x9e3779b1U >> 22], leaf) == leaf ? 1 : 0;
      return go_on(found);
    });
    return found;
  }

  std::vector<Rect> parts() override { return far_apart_boxes(tree_, kernel_.rule().grid()); }

  std::array<double, kAxes.size()> passing_shares(double most_wasted) override {
    return streams_.passing_shares(kernel_, most_wasted);
  }

 private:
  const Tree& tree_;
  const Kernel& kernel_;
  StreamLife& streams_;
};

Driver::Driver(Store& store, std::size_t threads, MakePolicy make_policy)
    : make_policy_(std::move(make_policy)),
      counter_(store),
      pool_(threads, &store.control()),
      hashing_(store, pool_) {}

Tree Driver::advance(Tree tree, Kernel kernel, const BigInt& generations, const Visitor& visitor) {
  assert(tree.empty() || tree.leaf_level() == kernel.rule().leaf_level());
  // The run belongs to this call until it returns. So nothing of it outlives an exception, and a
  // visitor may use the driver.
  std::unique_ptr<Run> run = run_for(tree, kernel);
  Store& store = tree.store();
  BigInt left = generations;
  Probe probe(tree, kernel, streams_);
  const Situation now = {left, kernel, visitor.gap, probe};

  while (left > 0 && !tree.empty()) {
    store.control().check();
    Order order;
    try {
      order = run->policy->next(now);
      if (order.collect_first) store.shrink();
      const Start start = {tree, kernel, run->elapsed};
      const bool of_periods = order.way == Way::kPeriods || order.way == Way::kShipProbe;
      const auto [later, outcome] =
          of_periods ? run->periods.advance(start, order) : step(start, order);
      assert(outcome.generations <= order.limit && order.limit <= left);

      tree = later;
      if (kernel.blinks()) kernel = kernel.after(outcome.generations);
      left -= outcome.generations;
      run->elapsed += outcome.generations;
      work_[static_cast<std::size_t>(order.way)] += outcome.work;
      run->policy->note(order, outcome, now);
    } catch (const Error& error) {
      if (error.failure() != Failure::kMemory || !run->policy->retry(order)) throw;
      run->periods.drop_search();
      store.shrink();
    }
    if (visitor.visit) visitor.visit(tree, left);
  }

  run->tree = tree;
  run->odd = kernel.odd();
  last_run_ = std::move(run);
  return tree;
}

Stretch Driver::step(const Start& start, const Order& order) {
  if (order.way == Way::kFlatGrid) return flat_grid_.advance(start, order);
  Stepper* way = &hashing_;
  if (order.way == Way::kStreams) way = &streams_;
  if (order.way == Way::kTiles) way = &tiles_;
  return start.kernel.rule().grid().bounded() ? advance_within_edges(*way, start, order)
                                              : way->advance(start, order);
}

std::unique_ptr<Driver::Run> Driver::run_for(const Tree& tree, const Kernel& kernel) {
  std::unique_ptr<Run> last = std::move(last_run_);
  if (last && last->rule == kernel.rule() && last->odd == kernel.odd() &&
      last->tree.root() == tree.root() && last->tree.square() == tree.square()) {
    last->tree = Tree(tree.store());
    return last;
  }
  return std::make_unique<Run>(
      Run{make_policy_ ? make_policy_(kernel)
                       : std::make_unique<AdaptivePolicy>(kernel, tree.store().budget().limit()),
          PeriodSkipper(counter_, std::bind_front(&Driver::step, this)), 0, Tree(tree.store()),
          kernel.rule(), kernel.odd()});
}

Work Driver::work() const {
  Work all;
  for (const Work& one : work_) all += one;
  return all;
}

}  // namespace hashlife
