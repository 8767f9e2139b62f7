#include "engine/step/signals/signal_tracer.h"

namespace hashlife {
namespace {

// The time to give signals their zones grows with the square of their number.
constexpr std::size_t kMostTraced = 1024;

// Pads the tree, and makes the zone of its quarters. The signals stay on their cells.
void pad(Tree& tree, Zone& zone) {
  const std::int64_t margin = std::int64_t{1} << (tree.level() - 1);
  for (Area& signal : zone.signals) signal = signal.moved(margin, margin);
  tree = padded(tree);
  const auto quarters = tree.store().quad(tree.root()).children();
  zone.level = tree.level() - 1;
  zone.columns = zone.rows = 2;
  zone.squares.assign(quarters.begin(), quarters.end());
}

}  // namespace

SignalTracer::Count SignalTracer::count(const Tree& tree, const Kernel& kernel, std::size_t most,
                                        double allowance) {
  Signals signals(tree.store().budget());
  Work work;
  try {
    if (find(tree, {kernel, most, allowance, signals, work})) return {signals.size(), work.cost};
  } catch (const Error& error) {
    if (error.failure() != Failure::kMemory) throw;
    forget();
  }
  return {std::nullopt, work.cost};
}

bool SignalTracer::find(const Tree& tree, const SignalFinder::Search& search) {
  const Kernel& kernel = search.kernel;
  if (kernel.rule().range() != 1 || kernel.births_in_empty_space() ||
      tree.level() > ZoneRecursion::kHighestLevel)
    return false;
  if (!learnt_ || !learnt_->recursion.kernel().rule().steps_like(kernel.rule()))
    learnt_.emplace(tree.store(), kernel);
  return learnt_->finder.find(tree, search);
}

Stretch SignalTracer::advance(const Start& start, const Order& order) {
  Tree tree = start.tree;
  Store& store = tree.store();
  Work work;
  Zone whole(store.budget());
  if (!find(tree, {start.kernel, kMostTraced, order.allowance, whole.signals, work}))
    return {tree, {0, work}};

  const int tick = tick_under(start.kernel);
  const std::int64_t ticks =
      *std::min(order.limit / tick, BigInt(ZoneRecursion::kMostTicks)).to_int64();
  std::int64_t gone = 0;
  try {
    // A zone stops at its rim or after some moves. Either way, a larger one goes further.
    while (gone < ticks && !whole.signals.empty() && tree.level() <= ZoneRecursion::kHighestLevel) {
      pad(tree, whole);
      gone += learnt_->recursion.advance(whole, ticks - gone, order.allowance, work);
      tree =
          tree.like(store.intern(quad_at(whole.squares.data())), tree.level(), tree.x(), tree.y());
    }
  } catch (const ZoneRecursion::Overrun&) {
    // The tree is still as the last whole zone left it.
  }
  return {unpadded(tree),
          {(whole.signals.empty() ? order.limit / tick : BigInt(gone)) * tick, work}};
}

}  // namespace hashlife
