#pragma once

#include "engine/kernels/kernel.h"
#include "engine/step/streams/lane_cache.h"
#include "engine/step/way/axis.h"

// Proves that all the cells of a square keep to their lanes.
//
// Say that four generations move a band of lanes one step along the axis, at every cell that the
// square determines. The next four then see the same neighbourhoods, one step on, and so do the
// same. So the band keeps to the lanes of its first four generations for as long as the square
// determines anything, whatever lies outside. The test is local: it holds for a square if it holds
// for the nine overlapping squares within it.
namespace hashlife {

class Lanes {
 public:
  // The lanes of a higher square would not fit a Band.
  static constexpr int kHighestLevel = 29;

  Lanes(Worker& worker, LaneCache& cache, const Kernel& kernel, std::size_t axis)
      : worker_(&worker),
        cache_(&cache),
        kernel_(&kernel),
        axis_(kAxes[axis]),
        question_(2 * axis + (kernel.odd() ? 1 : 0)) {}

  // Nothing unless all that the square holds is ships along the axis. Its children must be rooted.
  // Callers ask this of squares that the memo lacked, so the cache is used only for those within.
  std::optional<Bands> of(const Quad& square, int level);
  // Whether it holds only such ships, and some going in each direction.
  bool pass_each_other(const Quad& square, int level);
  // Whether two layers of one square are sure to evolve as each would alone.
  bool never_meet(const std::array<Quad, 2>& layers, int level);

 private:
  std::optional<bool> add_known(const Quad& square, std::int32_t offset, Bands& all) const;
  bool examine(const Quad& square, int level, Bands& bands);
  bool add(const Quad& square, int level, std::int32_t offset, Bands& all);
  bool of_leaves(const Quad& square, Bands& bands) const;
  bool of_quads(const Quad& square, int level, Bands& bands);
  bool join(Bands& bands) const;

  Worker* worker_;
  LaneCache* cache_;
  const Kernel* kernel_;
  Axis axis_;
  MemoTable::Tag question_;
};

}  // namespace hashlife
