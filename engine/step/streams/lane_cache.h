#pragma once

#include <absl/container/inlined_vector.h>

#include "engine/core/prefetch.h"
#include "engine/step/hashing/worker.h"

namespace hashlife {

// A run of lanes that are in use, with no gap in it that is wider than the axis's reach.
struct Band {
  static constexpr std::uint16_t kForwards = 1;
  static constexpr std::uint16_t kBackwards = 2;

  [[nodiscard]] std::int32_t last() const { return first + more; }
  friend bool operator==(const Band&, const Band&) = default;

  std::int32_t first;
  std::uint16_t more;  // The lanes after the first.
  // The directions in which its cells move. It has both if too little of it is inside the square to
  // tell.
  std::uint16_t directions;
};

// In rising order, counted from the lane of the square's top-left cell.
using Bands = absl::InlinedVector<Band, 64>;

// Remembers the bands of each square that has been looked at, for any number of threads. A table
// like the memo's leads from a square to a range of one array of bands. A collection empties both.
class LaneCache : public RootSet {
 public:
  static constexpr std::size_t kMostBands = 255;

  explicit LaneCache(Store& store);

  // `question` tells the axes and the parities of the generation apart. Returns whether the square
  // holds only ships, or nothing if that is not known. The bands last until the next poll.
  std::optional<bool> find(MemoTable::Tag question, const Quad& square,
                           std::span<const Band>& bands) const;
  void prefetch(MemoTable::Tag question, const Quad& square) const {
    hashlife::prefetch(table_.view(question).bucket(MemoTable::Key::of(square).hash));
  }
  // `bands` is null for a square that holds more than ships. It may pause.
  void remember(Worker& worker, MemoTable::Tag question, const Quad& square, const Bands* bands);

  void forget_dead(const Marker& /*marker*/, ParallelFor /*parallel_for*/) override { clear(); }

 private:
  // A place in `bands_` times 256, plus the number of bands.
  using Entry = std::uint32_t;
  static constexpr Entry kNotShips = ~Entry{0};

  [[nodiscard]] std::span<const Band> bands_of(Entry entry) const {
    return {bands_.as<Band>() + entry / 256, entry % 256};
  }
  Entry add(Worker& worker, const Bands& bands);
  void clear();

  MemoTable table_;
  std::size_t most_bytes_;
  PageArray bands_;
  std::atomic<std::size_t> used_ = 0;
  // By a hash of the bands. Most squares have the same bands as some recent one, and share its
  // entry.
  std::array<std::atomic<Entry>, 8192> recent_{};
};

}  // namespace hashlife
