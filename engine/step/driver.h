#pragma once

#include "engine/step/dense/dense.h"
#include "engine/step/dense/wolfram_rows.h"
#include "engine/step/hashing/first_change.h"
#include "engine/step/hashing/hashing.h"
#include "engine/step/hashing/population_curve.h"
#include "engine/step/periods/period_skipper.h"
#include "engine/step/policy/policy.h"
#include "engine/step/signals/signal_tracer.h"
#include "engine/step/streams/stream_life.h"

namespace hashlife {

// Hears of the whole generations that the driver passes on its way.
struct Visitor {
  // Some seconds' worth of cost units.
  static constexpr double kUsualGap = 1 << 24;

  std::function<void(const Tree&, const BigInt& generations_left)> visit;
  // The cost that is wanted between two visits. A long run takes longer strides.
  double gap = kUsualGap;
};

// Advances a tree by any number of generations, on the plane or on a bounded grid. It asks a policy
// for an order, has a way of stepping carry it out, and tells the policy how that went, until it is
// there. Between two orders the pattern exists as a whole, which it does not in mid-jump.
class Driver {
 public:
  // Makes the policy for each new pattern. Users get an AdaptivePolicy; tests put in others.
  using MakePolicy = std::function<std::unique_ptr<Policy>(const Kernel&)>;

  Driver(Store& store, std::size_t threads, MakePolicy make_policy = {});

  // The tree's cells must lie within the kernel's grid. With `take_apart`, which may use the driver
  // itself, each object of a settled pattern can skip its own periods.
  Tree advance(Tree tree, Kernel kernel, const BigInt& generations, const Visitor& visitor = {},
               const TakeApart& take_apart = {});

  // See first_change.h.
  std::optional<BigInt> first_change(const Tree& tree, const Kernel& kernel, const Rect& region,
                                     const BigInt& limit) {
    return hashlife::first_change(hashing_, kernel, tree, region, limit);
  }

  // See population_curve.h.
  std::vector<std::int64_t> population_curve(const Tree& tree, const Kernel& kernel,
                                             std::size_t length) {
    return hashlife::population_curve(hashing_, kernel, tree, length);
  }

  // Lets go of what it knows of the last pattern, which it keeps in case that is passed in again.
  void forget_pattern() { last_run_.reset(); }
  void shrink_memo() {
    hashing_.shrink_memo();
    signals_.forget();
  }

  CellCounter& counter() { return counter_; }
  // All that each way of stepping has done so far, and the sum of it.
  [[nodiscard]] const Work& work(Way way) const { return work_[static_cast<std::size_t>(way)]; }
  [[nodiscard]] const Work& work() const { return all_work_; }

 private:
  struct SideTrip {
    Tree from;
    BigInt generations;
  };

  // What is known of one pattern. A series of calls that each pass in the last one's result is one
  // run.
  struct Run {
    std::unique_ptr<Policy> policy;
    PeriodSkipper periods;
    BigInt elapsed;
    // Where the last call ended.
    Tree tree;
    Rule rule;
    bool odd;
    std::optional<SideTrip> side_trip;  // If that is how it came there.
  };

  std::unique_ptr<Run> run_for(const Tree& tree, const Kernel& kernel);
  Stretch step(const Start& start, const Order& order);
  // From `first`, which is `done` generations before `now`.
  Stretch step_again(const Tree& first, const BigInt& done, const Start& now, Order order);

  MakePolicy make_policy_;
  CellCounter counter_;
  ThreadPool pool_;
  Hashing hashing_;
  StreamLife streams_{hashing_};
  SignalTracer signals_;
  // In the order of Way. The period skipper follows one pattern, so it is in the Run.
  std::array<Stepper, kDirectWayCount> ways_ = {
      std::bind_front(&Hashing::advance, &hashing_),
      std::bind_front(&StreamLife::advance, &streams_),
      std::bind_front(&SignalTracer::advance, &signals_),
      std::bind_front(advance_tiles, std::ref(pool_)),
      advance_wolfram_rows,
      std::bind_front(advance_flat_grid, std::ref(pool_))};
  std::unique_ptr<Run> last_run_;
  std::array<Work, kWayCount> work_;
  Work all_work_;
};

}  // namespace hashlife
