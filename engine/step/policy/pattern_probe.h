#pragma once

#include "engine/step/periods/clock_probe.h"
#include "engine/step/periods/far_apart.h"
#include "engine/step/signals/signal_tracer.h"
#include "engine/step/streams/stream_life.h"

namespace hashlife {

// What a policy may ask about the pattern. Each answer takes some work, and changes nothing.
class PatternProbe {
 public:
  struct Leaves {
    double count = 0;
    double repeats = 0;  // About how many of them equal an earlier one.
  };

  PatternProbe(const Tree& tree, const Kernel& kernel, Hashing& hashing, StreamLife& streams,
               SignalTracer& signals)
      : tree_(tree), kernel_(kernel), hashing_(hashing), streams_(streams), signals_(signals) {}

  [[nodiscard]] int level() const { return trimmed(tree_).level(); }

  // Counts the leaves that hold cells, for as long as `go_on` is true of the counts so far. The
  // level must be below 63.
  Leaves leaves(absl::FunctionRef<bool(const Leaves&)> go_on) {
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

  [[nodiscard]] Rect box() const { return bounding_box(tree_).value_or(Rect()); }
  std::vector<Rect> parts() { return far_apart_boxes(tree_, kernel_.rule().grid()); }

  std::array<double, kAxes.size()> passing_shares(double most_wasted) {
    return streams_.passing_shares(kernel_, most_wasted);
  }

  SignalTracer::Count signals(std::size_t most, double allowance) {
    return signals_.count(tree_, kernel_, most, allowance);
  }

  ClockGuess clock(absl::FunctionRef<bool(const ClockGuess&)> go_on) {
    return guess_clock(hashing_, kernel_, go_on);
  }

 private:
  const Tree& tree_;
  const Kernel& kernel_;
  Hashing& hashing_;
  StreamLife& streams_;
  SignalTracer& signals_;
};

}  // namespace hashlife
