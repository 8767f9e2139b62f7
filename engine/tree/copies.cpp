#include "engine/tree/copies.h"

#include <bit>
#include <map>

#include "engine/tree/edit.h"
#include "engine/tree/packing.h"
#include "engine/tree/rewrite.h"
#include "engine/tree/row_scanner.h"
#include "engine/tree/scatter_builder.h"

namespace hashlife {
namespace {

class Stamper {
 public:
  Stamper(BigInt pitch, const Tree& stamp)
      : store_(&stamp.store()),
        pitch_(std::move(pitch)),
        stamp_(stamp),
        none_(stamp.like(kEmpty, stamp.level(), 0, 0)),
        bytes_(store_->budget()),
        stop_check_(store_->control()) {}

  // The copies for a square whose corner is (0, 0).
  const Tree& of_square(Id id, int level) {
    if (id == kEmpty) return none_;
    if (level == kLeafLevel)
      return remembered({level, id}, [&] {
        return joined(level, [&](unsigned i) -> const Tree& {
          return of_bits(quarter_of(store_->leaf(id), i), level - 1);
        });
      });
    return remembered({level, id}, [&] {
      return joined(level, [&](unsigned i) -> const Tree& {
        return of_square(store_->child(id, i), level - 1);
      });
    });
  }

 private:
  // Within a leaf, a square of up to 8x8 cells is a word with a byte for each row.
  static std::uint64_t quarter_of(const Leaf& leaf, unsigned i) {
    std::uint64_t bits = 0;
    for (unsigned y = 0; y < 8; ++y)
      bits |= std::uint64_t{static_cast<std::uint8_t>(leaf.rows[i / 2 * 8 + y] >> i % 2 * 8)}
              << 8 * y;
    return bits;
  }
  const Tree& of_bits(std::uint64_t bits, int level) {
    if (bits == 0 || level == 0) return bits == 0 ? none_ : stamp_;
    constexpr std::array<std::uint64_t, 3> kCorners = {0x1, 0x0303, 0x0f0f0f0f};
    const unsigned half = 1U << (level - 1);
    return remembered({level, bits}, [&] {
      return joined(level, [&](unsigned i) -> const Tree& {
        return of_bits(bits >> (i / 2 * 8 + i % 2) * half & kCorners[level - 1], level - 1);
      });
    });
  }

  Tree joined(int level, absl::FunctionRef<const Tree&(unsigned)> quarter) {
    stop_check_.poll();
    const BigInt half = pitch_ << (level - 1);
    Tree all = none_;
    for (unsigned i = 0; i < 4; ++i)
      all = united(all, quarter(i).moved(half * (i % 2), half * (i / 2)));
    return all;
  }

  using Key = std::pair<int, std::uint64_t>;
  const Tree& remembered(const Key& key, absl::FunctionRef<Tree()> make) {
    constexpr std::size_t kNodeBytes = 192;
    if (const auto known = known_.find(key); known != known_.end()) return known->second;
    bytes_.add(kNodeBytes);
    return known_.emplace(key, make()).first->second;
  }

  Store* store_;
  BigInt pitch_;
  Tree stamp_;
  Tree none_;
  std::map<Key, Tree> known_;
  Charge bytes_;
  StopCheck stop_check_;
};

// A leaf's worth of the frame, which every copy must have too.
struct Anchor {
  Rect rect;
  Leaf cells;
};

// It takes the part with the most cells, which is the least likely to occur by chance.
Anchor anchor_of(const Tree& needle, const Rect& frame) {
  Store& store = needle.store();
  const Tree cells =
      reframed(needle, frame.x, frame.y,
               std::max(std::max(frame.width, frame.height).bit_width(), Tree::kMinLevel));
  Anchor best{};
  int most = 0;
  scan_bands(cells, [&](const BigInt& y, std::span<const BandLeaf> leaves) {
    for (const auto& [x, id] : leaves) {
      int count = 0;
      for (const std::uint64_t word : store.leaf(id).words()) count += std::popcount(word);
      if (count <= most) continue;
      most = count;
      best = {*overlap(frame, {frame.x + x, frame.y + y, kLeafSide, kLeafSide}), store.leaf(id)};
    }
  });
  return best;
}

// Tests the 16 places of each row at once, one cell of the anchor after the other.
Leaf corners_in(const Store& store, const Quad& four, const Anchor& anchor) {
  std::array<std::uint32_t, std::size_t{2} * kLeafSide> rows{};
  for (std::size_t y = 0; y < rows.size(); ++y) {
    const bool north = y < kLeafSide;
    rows[y] = store.leaf(north ? four.nw : four.sw).rows[y % kLeafSide] |
              std::uint32_t{store.leaf(north ? four.ne : four.se).rows[y % kLeafSide]} << kLeafSide;
  }
  std::array<std::uint32_t, kLeafSide> fits{};
  fits.fill(~0U);
  for (std::int64_t dy = 0, height = *anchor.rect.height.to_int64(); dy < height; ++dy) {
    for (std::int64_t dx = 0, width = *anchor.rect.width.to_int64(); dx < width; ++dx) {
      const std::uint32_t if_dead = (anchor.cells.rows[dy] >> dx & 1U) - 1;
      for (std::size_t y = 0; y < kLeafSide; ++y) fits[y] &= rows[y + dy] >> dx ^ if_dead;
    }
  }
  Leaf corners{};
  std::ranges::copy(fits, corners.rows.begin());
  return corners;
}

// A key is a square, and the three to its east and south into which a copy may reach.
Tree corners_of(const Tree& tree, const Anchor& anchor) {
  Store& store = tree.store();
  const Tree room = padded(tree);
  const auto quarter = [&](const Quad& four, int /*level*/, unsigned i) {
    return store.windows(four)[kGroupOfNine[i]];
  };
  const Id root = rewritten(
      store, Quad{room.root(), kEmpty, kEmpty, kEmpty}, room.level(), kLeafLevel, kOnlyEmpty,
      quarter, [&](const Quad& four) { return store.intern(corners_in(store, four, anchor)); });
  return room.like(root, room.level(), room.x(), room.y());
}

}  // namespace

Tree filled(Store& store, const Rect& rect) {
  const int level = std::max(std::max(rect.width, rect.height).bit_width(), Tree::kMinLevel);
  store.admit_level(level);
  Leaf full{};
  full.rows.fill(0xffff);
  Id id = store.intern(full);
  for (int at = kLeafLevel; at < level; ++at) id = store.intern(Quad{id, id, id, id});
  return cropped(Tree(store, id, level, rect.x, rect.y), rect);
}

Tree stamped(const Tree& places, const BigInt& pitch, const Tree& stamp) {
  Stamper stamper(pitch, stamp);
  // Its frames are larger than those of most walks.
  const Tree* copies = places.store().with_stack_for(
      places.level() * 4, [&] { return &stamper.of_square(places.root(), places.level()); });
  return copies->moved(places.x() * pitch, places.y() * pitch);
}

Tree places_of(const Tree& tree, const Tree& needle, const Rect& frame) {
  const Anchor anchor = anchor_of(occupied(needle), frame);
  Tree places = corners_of(occupied(tree), anchor).moved(-anchor.rect.x, -anchor.rect.y);
  if (anchor.rect == frame && tree.leaf_level() == kLeafLevel) return places;
  // The anchor has not seen the rest of the frame, nor the states.
  ScatterBuilder confirmed(tree.store());
  scan_runs(places, [&](const Run& run) {
    const BigInt y = places.y() + run.y;
    for (BigInt x = places.x() + run.x; x < places.x() + run.x + run.length; x += 1) {
      if (same_cells(needle.moved(x, y), trimmed(cropped(tree, frame.moved(x, y)))))
        confirmed.add(x, y);
    }
  });
  return confirmed.finish();
}

}  // namespace hashlife
