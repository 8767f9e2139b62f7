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

  explicit TileField(Store& store);

  // Replaces the cells. Places in the field count from the corner of the tree's square.
  void load(const Tree& tree);
  // Another way to replace them: clear(), paint() each piece of a row, and then wake().
  void clear();
  // Bit i of `cells` is the cell at x + i. There are at most kLeafSide of them.
  void paint(std::int64_t x, std::int64_t y, std::uint64_t cells);
  // Makes the next round compute every tile.
  void wake();

  // What the passes of a round have done.
  struct Activity {
    std::size_t computed = 0;
    // An estimate of the 16x16 windows in the computed tiles that were never seen before. A tile
    // has 12.
    std::size_t novel = 0;
    // A change has reached a neighbour that does not exist yet.
    bool spread = false;

    Activity& operator+=(const Activity& other) {
      return *this = {computed + other.computed, novel + other.novel, spread || other.spread};
    }
  };
  // A round for the driver, which shares the work among threads and estimates its novelty.
  Activity advance_round(const Kernel& kernel, ThreadPool& pool);
  // Any number of generations, on this thread alone. Returns the number of tiles that it computed.
  std::size_t advance(const Kernel& kernel, std::int64_t generations);

  // A tile with live cells, whose first is the cell (x, y).
  struct Filled {
    const Tile* tile;
    std::int64_t x;
    std::int64_t y;
    std::int32_t population;
  };
  // It counts again only the tiles that have been computed since the last call.
  template <typename Visit>
  void each_filled_tile(const Kernel& kernel, Visit visit) {
    for (Site& here : std::span(&site(0), count_)) {
      if (here.population == kUncounted)
        here.population = static_cast<std::int32_t>(kernel.count_cells(here.tiles[0]));
      if (here.population != 0)
        visit(Filled{here.tiles.data(), here.position.second * kWidth,
                     here.position.first * kHeight, here.population});
    }
  }
  // Kills the cells of the tile that starts at (x, y).
  void erase_tile(std::int64_t x, std::int64_t y);
  // Visits the live cells in reading order, in pieces as paint() takes them but a tile wide.
  template <typename Visit>
  void each_piece(Visit visit) {
    sort_filled_sites();
    for (auto first = filled_.begin(), last = first; first != filled_.end(); first = last) {
      const std::int64_t row = (*first)->position.first;
      while (last != filled_.end() && (*last)->position.first == row) ++last;
      for (std::size_t y = 0; y < Tile::kHeight; ++y) {
        for (const Site* here : std::span(first, last)) {
          if (const std::uint64_t cells = here->tiles[0].rows[y])
            visit(here->position.second * kWidth, row * kHeight + static_cast<std::int64_t>(y),
                  cells);
        }
      }
    }
  }
  // (x, y) is the place that the field's origin gets.
  Tree tree(const BigInt& x, const BigInt& y);
  [[nodiscard]] std::size_t sites() const { return count_; }
  // The sites that it holds memory for.
  [[nodiscard]] std::size_t capacity() const { return sites_.size() / sizeof(Site); }

 private:
  using Index = std::uint32_t;
  using Position = std::pair<std::int64_t, std::int64_t>;  // Row, then column.

  static constexpr auto kWidth = static_cast<std::int64_t>(Tile::kWidth);
  static constexpr auto kHeight = static_cast<std::int64_t>(Tile::kHeight);
  static constexpr std::int32_t kUncounted = -1;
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
    std::int32_t population = 0;  // Of the first tile, or kUncounted.
  };

  [[nodiscard]] Site& site(std::size_t index) const { return sites_.as<Site>()[index]; }
  // A byte for each site. Its lowest bit says that the pass on this side must compute it. After the
  // pass, the others tell of changes that reach neighbours which do not exist yet.
  [[nodiscard]] std::atomic<std::uint8_t>* flags(std::size_t side) const {
    return flags_[side].as<std::atomic<std::uint8_t>>();
  }

  void make_room();
  Index site_at(const Position& position);
  void link(Index index);

  void wake_all_around(Index index, std::size_t side, unsigned changes);
  Activity pass(const Kernel& kernel, std::size_t side, std::size_t generations, ThreadPool* pool);
  std::span<const Index> take_due(std::size_t side);
  // One site in `sample_one_in` is looked at for novelty, or none if that is 0.
  Activity compute(const Kernel& kernel, std::size_t side, std::size_t generations,
                   std::span<const Index> due, std::size_t sample_one_in);
  std::size_t novel_windows(const Tile& tile);
  void drop_empty_sites();
  void sort_filled_sites();

  Store* store_;

  PageArray sites_;
  std::array<PageArray, 2> flags_;
  PageArray due_;  // The sites that the current pass computes.
  PageArray fingerprints_;
  HashMap<Position, Index> index_;
  Vector<const Site*> filled_;
  Index last_painted_ = kBlank;
  std::size_t count_ = 1;
  std::size_t tidy_count_ = 0;
};

}  // namespace hashlife
