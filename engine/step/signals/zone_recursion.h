#pragma once

#include <exception>
#include <vector>

#include "engine/step/signals/zone_cells.h"
#include "engine/step/signals/zone_memo.h"

// Signal tracing. In a circuit of still lifes or wires, only a few signals move. Hashlife steps
// each of them in four overlapping squares, as if it might go at the speed of light, and learns its
// path anew for each phase in which a step begins. Here a zone instead runs until a signal reaches
// its rim, however long that takes. To find when that is:
//
//   1. cut the zone's squares into quarters;
//   2. give each signal an inner zone of the quarters around it, and join those that overlap;
//   3. find when a signal reaches the rim of each inner zone;
//   4. go to the first of those times, and give that zone's signals new ones, as in 2. An
//      inner zone that is in their way is cut short, and its signals get new ones too.
// Steps 2 to 4 are one *move*, and are repeated.
//
// Equal zones have equal futures, so a memo answers most of these questions at once. The answers do
// not depend on the generation, and a counter may run for millions of them within one zone.
namespace hashlife {

class ZoneRecursion : public RootSet {
 public:
  // The highest level of a zone's squares, and the most ticks of a call. Sums of two fit 64 bits.
  static constexpr int kHighestLevel = 58;
  static constexpr std::int64_t kMostTicks = std::int64_t{1} << 61;

  // Unwinds a call that has used up its allowance, or has met a crowd of signals.
  struct Overrun : std::exception {};

  // The kernel must step bytes.
  ZoneRecursion(Store& store, Kernel kernel);

  [[nodiscard]] const Kernel& kernel() const { return kernel_; }

  // Advances a zone that holds some signals. Returns the ticks gone, which are 1 to `most_ticks`.
  // It adds to `work`, and throws Overrun once the cost of that is beyond the allowance.
  std::int64_t advance(Zone& zone, std::int64_t most_ticks, double allowance, Work& work);

  void keep_needed(Marker& marker) const override;
  void forget_dead(const Marker& marker, ParallelFor parallel_for) override;

 private:
  struct Inner {
    explicit Inner(Budget& budget) : signals(budget), zone(budget) {}

    Area place;  // In quarters.
    // The ticks at which it begins and ends, which are equal until it has been run.
    std::int64_t start = 0;
    std::int64_t end = 0;
    Signals signals;  // At its start, counted from the corner of the outer zone.
    Zone zone;        // At its end.
  };
  // The state of a zone that is being run. There is one for each level.
  struct Frame {
    explicit Frame(Budget& budget)
        : before(budget), quarters(budget), joined(budget), pool(budget) {}

    [[nodiscard]] std::span<Inner> inners() { return {pool.data(), count}; }
    void drop(std::size_t index) {
      if (index != --count) std::swap(pool[index], pool[count]);
    }

    Vector<Id> before;
    // Within an inner zone, the quarters are as they were at its start. The signals are those that
    // have no inner zone.
    Zone quarters;
    std::int64_t now = 0;
    Signals joined;
    // The first `count` are in use, and the others keep their memory for later.
    Vector<Inner> pool;
    std::size_t count = 0;
  };
  enum class Reach : std::uint8_t {
    // The zone goes just the ticks that are asked for. It must be known that it can.
    kExactly,
    // No more than those ticks are computed, but a result from the memo may go further.
    kAsFarAsItCan,
  };

  std::int64_t solve(Zone& zone, std::int64_t ticks, Reach reach);
  std::int64_t compute(Zone& zone, std::int64_t ticks, Reach reach);
  void enclose_signal(Frame& frame);
  std::int64_t run_inner(Frame& frame, Inner& inner, std::int64_t ticks, Reach reach);
  void end_inner(Frame& frame, std::size_t index);

  Kernel kernel_;
  ZoneCells cells_;
  ZoneMemo memo_;
  std::vector<Frame> frames_;
  Zone outermost_;
  Work* work_ = nullptr;  // Set during a call.
  double allowance_ = 0;
  StopCheck stop_check_;
};

}  // namespace hashlife
