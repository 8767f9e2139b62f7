#include "engine/step/dense/tile_field.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "engine/tree/row_builder.h"

namespace hashlife {
namespace {

constexpr auto kWidth = static_cast<std::int64_t>(Tile::kWidth);
constexpr auto kHeight = static_cast<std::int64_t>(Tile::kHeight);
constexpr std::size_t kMaxSites = std::size_t{1} << 31;
constexpr std::uint8_t kDue = TilePass::kAnywhere;
constexpr unsigned kEverywhere = 15;

// Novelty is judged on at most this many tiles of a round.
constexpr std::size_t kSampleSize = 32;
constexpr std::uint64_t kMixer = 0x9e3779b97f4a7c15;
constexpr int kFingerprintsLog2 = 16;

// Tiles that are worth a task of their own, some ten microseconds.
constexpr std::size_t kLeastTiles = 64;

// The position of a neighbour that the pass on this side reads.
std::pair<std::int64_t, std::int64_t> towards(const std::pair<std::int64_t, std::int64_t>& position,
                                              std::size_t side, std::size_t neighbour) {
  const std::int64_t sign = side == 0 ? 1 : -1;
  return {position.first + (neighbour / 2 != 0 ? sign : 0),
          position.second + (neighbour % 2 != 0 ? sign : 0)};
}

// The first flag from `index` on that is set, or `end`. Most are clear where a pattern grows at a
// front, so it passes over eight at a time. No other thread may be writing them.
std::size_t next_set(const std::atomic<std::uint8_t>* flags, std::size_t index, std::size_t end) {
  for (std::uint64_t word = 0; index + sizeof word <= end; index += sizeof word) {
    std::memcpy(&word, flags + index, sizeof word);
    if (word != 0) return index + std::countr_zero(word) / 8;
  }
  while (index < end && flags[index].load(kRelaxed) == 0) ++index;
  return index;
}

bool is_empty(const Tile& tile) { return tile.rows == Tile().rows; }

}  // namespace

TileField::TileField(const Tree& tree)
    : store_(&tree.store()),
      x_(tree.x()),
      y_(tree.y()),
      sites_(store_->budget(), kMaxSites * sizeof(Site)),
      flags_{PageArray(store_->budget(), store_->budget().limit() / sizeof(Site)),
             PageArray(store_->budget(), store_->budget().limit() / sizeof(Site))},
      fingerprints_(store_->budget(), sizeof(std::uint16_t) << kFingerprintsLog2),
      index_(Allocator<Id>(store_->budget())) {
  fingerprints_.resize_to_fill(sizeof(std::uint16_t) << kFingerprintsLog2);
  count_ = 1;
  StopCheck stop_check(store_->control());
  each_leaf(tree, [&](Id leaf, std::int64_t x, std::int64_t y) {
    stop_check.poll();
    paint(store_->leaf(leaf), x, y);
    return true;
  });
  // These tiles are not yet the result of any pass, so both passes are due.
  for (Index index = 1, painted = static_cast<Index>(count_); index < painted; ++index) {
    wake_all_around(index, 1, kEverywhere);
    flags(1)[index] = kDue;
  }
  drop_empty_sites();
  last_computed_ = count_;
}

TileField::Index TileField::site_at(const Position& position) {
  if (const auto found = index_.find(position); found != index_.end()) return found->second;
  if ((count_ + 1) * sizeof(Site) > sites_.size()) {
    sites_.resize_to_fill((count_ + count_ / 8 + 64) * sizeof(Site));
    for (PageArray& flags : flags_) flags.resize(sites_.size() / sizeof(Site));
  }
  const auto index = static_cast<Index>(count_++);
  // Blocks are large enough for a ship to stay in one while its windows come round again.
  const auto block =
      static_cast<std::uint64_t>((position.first >> 2) * 0x2545f491 + (position.second >> 1)) *
      kMixer;
  site(index) = {
      {}, {}, position, static_cast<std::uint32_t>((block ^ block >> 29) * kMixer >> 32)};
  link(index);
  return index;
}

void TileField::link(Index index) {
  index_.try_emplace(site(index).position, index);
  for (std::size_t side = 0; side < 2; ++side) {
    site(index).neighbours[side] = {index, kBlank, kBlank, kBlank};
    for (std::size_t neighbour = 1; neighbour < 4; ++neighbour) {
      const auto found = index_.find(towards(site(index).position, side, neighbour));
      if (found == index_.end()) continue;
      site(index).neighbours[side][neighbour] = found->second;
      site(found->second).neighbours[1 - side][neighbour] = index;
    }
  }
}

void TileField::paint(const Leaf& leaf, std::int64_t x, std::int64_t y) {
  for (std::int64_t row = y / kHeight; row * kHeight < y + kLeafSide; ++row) {
    for (std::int64_t column = x / kWidth; column * kWidth < x + kLeafSide; ++column) {
      Tile& tile = site(site_at({row, column})).tiles[0];
      const std::int64_t shift = x - column * kWidth;
      for (auto at = std::max(y, row * kHeight); at < std::min(y + kLeafSide, (row + 1) * kHeight);
           ++at) {
        const std::uint64_t cells = leaf.rows[at - y];
        tile.rows[at - row * kHeight] |=
            (shift < 0 ? cells >> -shift : cells << shift) & ((1ULL << kWidth) - 1);
      }
    }
  }
}

// After the pass on `side` changed a tile, the opposite pass is due wherever it reads that change.
void TileField::wake_all_around(Index index, std::size_t side, unsigned changes) {
  for (std::size_t neighbour = 0; neighbour < 4; ++neighbour) {
    if ((changes >> neighbour & 1) == 0) continue;
    const Index reader = site_at(towards(site(index).position, side, neighbour));
    flags(1 - side)[reader].store(kDue, kRelaxed);
  }
}

void TileField::advance_round(const Kernel& kernel, ThreadPool& pool, Activity& activity) {
  pass(kernel, pool, 0, activity);
  pass(kernel, pool, 1, activity);
  if (count_ > tidy_count_ + tidy_count_ / 2 + 256) drop_empty_sites();
}

void TileField::pass(const Kernel& kernel, ThreadPool& pool, std::size_t side, Activity& activity) {
  store_->control().check();
  const std::size_t computed_before = activity.computed;
  // A small field stays in the threads' caches if each keeps to one piece.
  const std::size_t pieces_each =
      std::clamp<std::size_t>(last_computed_ / (16 * kLeastTiles), 1, 4);
  const std::size_t pieces = std::min(last_computed_ / kLeastTiles, pieces_each * pool.size());
  if (pool.has_idle_cores() && pieces > 1) {
    pool.fork(0, pieces, [&](std::size_t piece, WorkerId /*id*/) {
      pass_range(kernel, side, count_ * piece / pieces, count_ * (piece + 1) / pieces, activity);
    });
  } else {
    pass_range(kernel, side, 0, count_, activity);
  }
  if (activity.spread.exchange(false)) {
    for (std::size_t index = 1; (index = next_set(flags(side), index, count_)) < count_; ++index)
      wake_all_around(static_cast<Index>(index), side, flags(side)[index].exchange(0));
  }
  last_computed_ = activity.computed - computed_before;
}

// Writes only this range's targets and flags, and sets flags of the opposite pass anywhere.
void TileField::pass_range(const Kernel& kernel, std::size_t side, std::size_t begin,
                           std::size_t end, Activity& activity) {
  constexpr std::size_t kBatch = 32;
  std::array<Index, kBatch> indices{};
  std::array<TilePass, kBatch> passes{};
  std::atomic<std::uint8_t>* const due = flags(side);
  std::atomic<std::uint8_t>* const due_next = flags(1 - side);
  Site* const sites = &site(0);
  const std::size_t one_in = std::bit_ceil(last_computed_ / kSampleSize + 1);
  const std::size_t highest_key = ~std::uint32_t{0} / one_in;
  StopCheck stop_check(store_->control());
  std::size_t computed = 0;
  std::size_t novel = 0;
  for (std::size_t next = begin; next < end;) {
    std::size_t count = 0;
    while (count < kBatch && (next = next_set(due, next, end)) < end)
      indices[count++] = static_cast<Index>(next++);
    for (std::size_t i = 0; i < count; ++i) {
      Site& here = sites[indices[i]];
      for (std::size_t corner = 0; corner < 4; ++corner) {
        passes[i].sources[corner] =
            &sites[here.neighbours[side][side == 0 ? corner : 3 - corner]].tiles[side];
      }
      passes[i].target = &here.tiles[1 - side];
    }
    kernel.advance_tiles(side == 0 ? Drift::kSouthEast : Drift::kNorthWest,
                         std::span(passes).first(count));
    for (std::size_t i = 0; i < count; ++i) {
      const unsigned changes = passes[i].changes;
      unsigned unheard = 0;
      std::atomic<std::uint8_t> nobody;
      for (std::size_t neighbour = 0; neighbour < 4; ++neighbour) {
        const Index reader = sites[indices[i]].neighbours[side][neighbour];
        const unsigned reaches = changes & 1U << neighbour;
        (reaches != 0 && reader != kBlank ? due_next[reader] : nobody).store(kDue, kRelaxed);
        unheard |= reader == kBlank ? reaches : 0;
      }
      due[indices[i]].store(static_cast<std::uint8_t>(unheard), kRelaxed);
      if (unheard != 0) activity.spread.store(true, kRelaxed);
      if (sites[indices[i]].sample_key <= highest_key && changes != 0 && side == 0)
        novel += 2 * one_in * novel_windows(*passes[i].target);
    }
    computed += count;
    stop_check.poll();
  }
  activity.computed += computed;
  activity.novel += novel;
}

// Windows lie 8 cells apart, as tiles do, so that a ship's windows repeat wherever it is.
std::size_t TileField::novel_windows(const Tile& tile) {
  std::size_t novel = 0;
  for (std::size_t x = 0; x + 16 <= Tile::kWidth; x += 8) {
    std::array<std::uint64_t, Tile::kHeight / 8> bands{};
    for (std::size_t y = 0; y < Tile::kHeight; ++y) {
      bands[y / 8] += (tile.rows[y] >> x & 0xffff) * std::rotl(kMixer, static_cast<int>(y % 8 * 7));
    }
    for (std::size_t band = 0; band + 1 < bands.size(); ++band) {
      const std::uint64_t hash = (std::rotl(bands[band], 31) + bands[band + 1]) * kMixer;
      const auto fingerprint = static_cast<std::uint16_t>(hash >> 32);
      auto& slot = fingerprints_.as<std::atomic<std::uint16_t>>()[hash >> (64 - kFingerprintsLog2)];
      if (slot.load(kRelaxed) == fingerprint) continue;
      slot.store(fingerprint, kRelaxed);
      ++novel;
    }
  }
  return novel;
}

// Ships leave trails of empty sites. This also puts the rest in reading order, so that each
// thread's range is one piece of the plane.
void TileField::drop_empty_sites() {
  Vector<Index> order(store_->budget());
  order.reserve(count_);
  for (Index index = 0; index < count_; ++index) order.push_back(index);
  const auto unused = std::partition(order.begin() + 1, order.end(), [&](Index index) {
    return flags(0)[index] != 0 || flags(1)[index] != 0 ||
           !std::ranges::all_of(site(index).tiles, is_empty);
  });
  std::ranges::sort(order.begin() + 1, unused, {},
                    [&](Index index) { return site(index).position; });
  // Follows each cycle of the permutation.
  for (Index start = 1; start < count_; ++start) {
    Index at = start;
    for (; order[at] != start; at = std::exchange(order[at], at)) {
      std::swap(site(at), site(order[at]));
      for (std::size_t side = 0; side < 2; ++side) {
        flags(side)[at].store(flags(side)[order[at]].exchange(flags(side)[at], kRelaxed), kRelaxed);
      }
    }
    order[at] = at;
  }
  count_ = tidy_count_ = static_cast<std::size_t>(unused - order.begin());
  index_.clear();
  for (Index index = 1; index < count_; ++index) link(index);
}

Tree TileField::tree() const {
  Vector<const Site*> filled(store_->budget());
  for (std::size_t index = 1; index < count_; ++index) {
    if (!is_empty(site(index).tiles[0])) filled.push_back(&site(index));
  }
  if (filled.empty()) return Tree(*store_);
  std::ranges::sort(filled, {}, &Site::position);
  std::int64_t left = filled.front()->position.second;
  for (const Site* here : filled) left = std::min(left, here->position.second);

  std::int64_t row = filled.front()->position.first;
  RowBuilder builder(*store_, x_ + left * kWidth, y_ + row * kHeight);
  for (auto first = filled.begin(); first != filled.end(); ++row) {
    builder.end_rows(((*first)->position.first - row) * kHeight);
    row = (*first)->position.first;
    const auto last = std::find_if(first, filled.end(),
                                   [&](const Site* here) { return here->position.first != row; });
    for (std::size_t y = 0; y < Tile::kHeight; ++y) {
      std::int64_t column = left;
      for (const Site* here : std::span(first, last)) {
        if (here->tiles[0].rows[y] == 0) continue;
        if (here->position.second != column)
          builder.add_run(false, (here->position.second - column) * kWidth);
        builder.add_cells(here->tiles[0].rows[y], Tile::kWidth);
        column = here->position.second + 1;
      }
      builder.end_rows(1);
    }
    first = last;
  }
  return builder.finish();
}

}  // namespace hashlife
