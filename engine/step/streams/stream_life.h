#pragma once

#include <deque>

#include "engine/step/hashing/hashing.h"
#include "engine/step/streams/lanes.h"

// StreamLife, after Adam P. Goucher. Two streams of ships that pass each other show ever new
// offsets, which defeat the memo, though each stream alone is easy. So at the middle levels of a
// jump, ships are sorted into two layers by their direction (layers.h). No result rests on their
// being sorted rightly, since layers are stepped apart only where lanes.h proves that they never
// meet.
namespace hashlife {

class StreamLife : StepVariant {
 public:
  explicit StreamLife(Hashing& hashing) : hashing_(&hashing) {}

  Stretch advance(const Start& start, const Order& order);

  // For each axis, the share of the last jump's squares that held only ships passing each other. It
  // judges by samples, and looks at no more once those that held anything else have cost
  // `most_wasted`.
  std::array<double, kAxes.size()> passing_shares(const Kernel& kernel, double most_wasted);

 private:
  // The step for squares that may hold pairs. Its results may be pairs too.
  struct LayeredStep : Step {
    const Step* plain;
  };

  void add_layers(StepPlan& plan);
  void use_rule(const Kernel& kernel);
  void compute(Worker& worker, const Step& step, std::span<const Quad> squares,
               Id* results) override;
  void compute_layered(Worker& worker, const LayeredStep& step, std::span<const Quad> squares,
                       Id* results);
  void step_together(Worker& worker, const Step& step, std::span<const Quad> squares, Id* results);
  bool never_meet(Worker& worker, const std::array<Quad, 2>& layers, int level);
  Id sorted(Worker& worker, Id result, const Quad& square);

  Hashing* hashing_;
  std::unique_ptr<LaneCache> cache_;
  std::optional<Kernel> kernel_;  // The cache holds the lanes under its rule.
  AxisSet axes_;
  std::deque<LayeredStep> layered_steps_;
  int top_level_ = 0;  // Squares of this level and above are plain again.
};

}  // namespace hashlife
