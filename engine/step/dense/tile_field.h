#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "engine/core/hash_map.h"
#include "engine/core/page_array.h"
#include "engine/kernels/kernel.h"
#include "engine/threads/thread_pool.h"
#include "engine/tree/tree.h"

namespace hashlife {

// A pattern as plain tiles, stepped without the memo. A round is two passes: the first moves the
// tiles' boundaries south-east, and the second moves them back. So each site has two tiles, one for
// each pass to write. A tile is computed only if its sources differ from what they were a round
// ago, which skips empty space, still lifes and blinkers alike.
class TileField {
 public:
  static constexpr int kRoundGenerations = 2 * Tile::kGenerations;
  static constexpr int kHighestLevel = 60;

  explicit TileField(const Tree& tree);

  // What the passes of a round have done. Threads add to it.
  struct Activity {
    std::atomic<std::size_t> computed = 0;
    // An estimate of the 16x16 windows in the computed tiles that were never seen before. A tile
    // has 12.
    std::atomic<std::size_t> novel = 0;
    // A change has reached a neighbour that does not exist yet.
    std::atomic<bool> spread = false;
  };
  void advance_round(const Kernel& kernel, ThreadPool& pool, Activity& activity);

  [[nodiscard]] Tree tree() const;
  [[nodiscard]] std::size_t sites() const { return count_; }

 private:
  using Index = std::uint32_t;
  using Position = std::pair<std::int64_t, std::int64_t>;  // Row, then column.

  // The site that stands for every missing one. Its tiles stay empty.
  static constexpr Index kBlank = 0;

  // Each array of two has one element for each pass, called its side: the pass on a side reads that
  // element.
  struct Site {
    std::array<Tile, 2> tiles;
    std::array<std::array<Index, 4>, 2> neighbours;  // Itself, then beside, beyond and diagonal.
    Position position;
    std::uint32_t sample_key;  // Random, and shared by a block of sites. Those with the lowest keys
                               // are sampled.
  };

  [[nodiscard]] Site& site(std::size_t index) const { return sites_.as<Site>()[index]; }
  // A byte for each site. Its lowest bit says that the pass on this side must compute it. After the
  // pass, the others tell of changes that reach neighbours which do not exist yet.
  [[nodiscard]] std::atomic<std::uint8_t>* flags(std::size_t side) const {
    return flags_[side].as<std::atomic<std::uint8_t>>();
  }

  Index site_at(const Position& position);
  void link(Index index);
  void paint(const Leaf& leaf, std::int64_t x, std::int64_t y);
  void wake_all_around(Index index, std::size_t side, unsigned changes);
  void pass(const Kernel& kernel, ThreadPool& pool, std::size_t side, Activity& activity);
  void pass_range(const Kernel& kernel, std::size_t side, std::size_t begin, std::size_t end,
                  Activity& activity);
  std::size_t novel_windows(const Tile& tile);
  void drop_empty_sites();

  Store* store_;
  BigInt x_;
  BigInt y_;
  PageArray sites_;
  std::array<PageArray, 2> flags_;
  PageArray fingerprints_;
  HashMap<Position, Index> index_;
  std::size_t count_ = 0;
  std::size_t tidy_count_ = 0;
  std::size_t last_computed_ = 0;
};

}  // namespace hashlife
