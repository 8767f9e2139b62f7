#pragma once

#include <absl/container/inlined_vector.h>

#include <array>
#include <cstdint>
#include <optional>

#include "engine/kernels/kernel.h"
#include "engine/step/hashing/worker.h"
#include "engine/step/way/axis.h"

// Proves that all the cells of a square keep to their lanes.
//
// Say that four generations move a band of lanes one step along the axis, at every cell that the
// square determines. The next four then see the same neighbourhoods, one step on, and so do the
// same. So the band keeps to the lanes of its first four generations for as long as the square
// determines anything, whatever lies outside. The test is local: it holds for a square if it holds
// for the nine overlapping squares within it.
namespace hashlife {

// Lanes in use, with no gap that is wider than the axis's reach.
struct Band {
  static constexpr std::uint16_t kForwards = 1;
  static constexpr std::uint16_t kBackwards = 2;

  [[nodiscard]] std::int32_t last() const { return first + more; }

  std::int32_t first;
  std::uint16_t more;
  std::uint16_t ways;  // Both, if too little of it is inside the square to tell.
};

// In rising order, counted from the lane of the square's top-left cell.
using Bands = absl::InlinedVector<Band, 64>;

class Lanes {
 public:
  // Lanes must fit a Band.
  static constexpr int kHighestLevel = 29;

  Lanes(Worker& worker, const Kernel& kernel, std::size_t axis);

  // Nothing unless all that the square holds is ships along the axis. Its children must be rooted.
  std::optional<Bands> of(const Quad& square, int level);

  // Whether it holds only such ships, and some going each way.
  bool two_way(const Quad& square, int level);

 private:
  bool find_all(std::span<const Quad> squares, int level, Id* lists);
  bool of_leaves(const Quad& square, Bands& bands) const;
  bool of_quads(const Quad& square, int level, Bands& bands);
  bool join(Bands& bands) const;
  Id pack(std::span<const Band> bands);
  void unpack(Id list, std::int32_t offset, Bands& bands) const;

  Worker* worker_;
  const Kernel* kernel_;
  Axis axis_;
  Memo::Tag tag_;
};

// Whether two layers of one square are sure to evolve as each would alone.
bool never_meet(Worker& worker, const Kernel& kernel, AxisSet axes,
                const std::array<Quad, 2>& layers, int level);

}  // namespace hashlife
