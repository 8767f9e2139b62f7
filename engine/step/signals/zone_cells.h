#pragma once

#include "engine/kernels/kernel.h"
#include "engine/step/signals/zone.h"
#include "engine/step/way/work.h"
#include "engine/tree/packing.h"

namespace hashlife {

// The base case of signal tracing: a zone of leaves as an array of bytes, in which only the signals
// are stepped.
class ZoneCells {
 public:
  explicit ZoneCells(Store& store) : store_(&store), bytes_(store.budget()) {}

  // Advances the zone until a signal leaves its interior or all is still, but by no more than
  // `most_ticks`. Returns the ticks gone. The kernel must step bytes, and the zone's squares be
  // rooted.
  std::int64_t advance(const Kernel& kernel, Zone& zone, std::int64_t most_ticks, Work& work);

 private:
  // The cells now, in the middle of a tick of two generations, and after the tick.
  enum Layer : std::uint8_t { kNow, kBetween, kNext, kLayers };

  [[nodiscard]] Bytes at(Layer layer, std::int64_t x, std::int64_t y) {
    return Bytes{bytes_.data() + CellPass::kSlack + layer * layer_size_, width_}.at(x, y);
  }
  Area step(const Kernel& kernel, const Area& signal);
  void split(const Area& box, std::int64_t gap, Signals& signals);

  Store* store_;
  std::int64_t width_ = 0;
  std::int64_t layer_size_ = 0;
  Vector<std::uint8_t> bytes_;
};

}  // namespace hashlife
