#include "engine/step/dense/tile_field.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <numeric>

#include "engine/tree/row_builder.h"

namespace hashlife {
namespace {

constexpr std::size_t kMaxSites = std::size_t{1} << 31;
constexpr std::uint8_t kDue = TilePass::kAnywhere;
constexpr unsigned kEverywhere = 15;

// Novelty is judged on at most this many tiles of a round.
constexpr std::size_t kSampleSize = 32;
constexpr std::uint64_t kMixer = 0x9e3779b97f4a7c15;
constexpr int kFingerprintsLog2 = 16;

// Tiles that are worth a task of their own, some ten microseconds.
constexpr std::size_t kLeastTiles = 64;

// So many empty sites are not worth dropping.
constexpr std::size_t kFewSites = 256;
constexpr std::size_t kGrowthBeforeTidying = 2;

// The position of a neighbour that the pass on this side reads.
std::pair<std::int64_t, std::int64_t> towards(const std::pair<std::int64_t, std::int64_t>& position,
                                              std::size_t side, std::size_t neighbour) {
  const std::int64_t sign = side == 0 ? 1 : -1;
  return {position.first + (neighbour / 2 != 0 ? sign : 0),
          position.second + (neighbour % 2 != 0 ? sign : 0)};
}

bool is_empty(const Tile& tile) {
  return std::reduce(tile.rows.begin(), tile.rows.end(), std::uint64_t{0}, std::bit_or()) == 0;
}

// Rounds down, also below zero.
std::int64_t tile_of(std::int64_t cell, std::int64_t side) {
  return (cell < 0 ? cell - side + 1 : cell) / side;
}

}  // namespace

TileField::TileField(Store& store)
    : store_(&store),
      sites_(store.budget(), kMaxSites * sizeof(Site)),
      flags_{PageArray(store.budget(), store.budget().limit() / sizeof(Site)),
             PageArray(store.budget(), store.budget().limit() / sizeof(Site))},
      due_(store.budget(), kMaxSites * sizeof(Index)),
      fingerprints_(store.budget(), sizeof(std::uint16_t) << kFingerprintsLog2),
      index_(Allocator<Id>(store.budget())),
      filled_(store.budget()) {
  make_room();
}

void TileField::load(const Tree& tree) {
  clear();
  StopCheck stop_check(store_->control());
  each_leaf(tree, [&](Id leaf, std::int64_t x, std::int64_t y) {
    stop_check.poll();
    for (const std::uint16_t cells : store_->leaf(leaf).rows) paint(x, y++, cells);
    return true;
  });
  wake();
  if (count_ > kFewSites) drop_empty_sites();
}

void TileField::clear() {
  for (std::size_t side = 0; side < 2; ++side) {
    for (std::size_t index = 0; index < count_; ++index) flags(side)[index].store(0, kRelaxed);
  }
  index_.clear();
  count_ = tidy_count_ = 1;
  last_painted_ = kBlank;
}

void TileField::paint(std::int64_t x, std::int64_t y, std::uint64_t cells) {
  const std::int64_t row = tile_of(y, kHeight);
  std::int64_t column = tile_of(x, kWidth);
  const std::int64_t shift = x - column * kWidth;
  for (const std::uint64_t piece :
       {cells << shift & ((std::uint64_t{1} << kWidth) - 1), cells >> (kWidth - shift)}) {
    const Position position = {row, column++};
    if (piece == 0) continue;
    if (last_painted_ == kBlank || site(last_painted_).position != position)
      last_painted_ = site_at(position);
    site(last_painted_).tiles[0].rows[y - row * kHeight] |= piece;
    site(last_painted_).population = kUncounted;
  }
}

// The tiles cannot be taken for the result of a pass, so both passes are due around any with cells.
void TileField::wake() {
  for (Index index = 1, known = static_cast<Index>(count_); index < known; ++index) {
    for (std::size_t side = 0; side < 2; ++side) {
      if (!is_empty(site(index).tiles[1 - side])) wake_all_around(index, side, kEverywhere);
      flags(side)[index].store(kDue, kRelaxed);
    }
  }
}

void TileField::make_room() {
  sites_.resize_to_fill((count_ + count_ / 8 + 64) * sizeof(Site));
  for (PageArray& flags : flags_) flags.resize(sites_.size() / sizeof(Site));
  due_.resize(sites_.size() / sizeof(Site) * sizeof(Index));
}

TileField::Index TileField::site_at(const Position& position) {
  if (const auto found = index_.find(position); found != index_.end()) return found->second;
  if ((count_ + 1) * sizeof(Site) > sites_.size()) make_room();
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

// After the pass on `side` changed a tile, the opposite pass is due wherever it reads that change.
void TileField::wake_all_around(Index index, std::size_t side, unsigned changes) {
  for (std::size_t neighbour = 0; neighbour < 4; ++neighbour) {
    if ((changes >> neighbour & 1) == 0) continue;
    const Index reader = site_at(towards(site(index).position, side, neighbour));
    flags(1 - side)[reader].store(kDue, kRelaxed);
  }
}

TileField::Activity TileField::advance_round(const Kernel& kernel, ThreadPool& pool) {
  store_->control().check();
  if (fingerprints_.size() == 0)
    fingerprints_.resize_to_fill(sizeof(std::uint16_t) << kFingerprintsLog2);
  Activity activity = pass(kernel, 0, Tile::kGenerations, &pool);
  return activity += pass(kernel, 1, Tile::kGenerations, &pool);
}

std::size_t TileField::advance(const Kernel& kernel, std::int64_t generations) {
  std::size_t computed = 0;
  for (; generations > 0; generations -= kRoundGenerations) {
    const auto length =
        static_cast<std::size_t>(std::min<std::int64_t>(generations, kRoundGenerations));
    const std::size_t first = std::min(length, Tile::kGenerations);
    // A tile may be skipped only if this round is as long as the last.
    if (length < kRoundGenerations) wake();
    computed += pass(kernel, 0, first, nullptr).computed;
    computed += pass(kernel, 1, length - first, nullptr).computed;
    if (length < kRoundGenerations) wake();
  }
  return computed;
}

TileField::Activity TileField::pass(const Kernel& kernel, std::size_t side, std::size_t generations,
                                    ThreadPool* pool) {
  const std::span<const Index> due = take_due(side);
  const std::size_t sample_one_in =
      pool != nullptr && side == 0 ? std::bit_ceil(due.size() / kSampleSize + 1) : 0;
  Activity activity;
  if (pool != nullptr && pool->has_idle_cores() && due.size() >= 2 * kLeastTiles) {
    // A small field stays in the threads' caches if each keeps to one piece.
    const std::size_t pieces_each = std::clamp<std::size_t>(due.size() / (16 * kLeastTiles), 1, 4);
    const std::size_t pieces = std::min(due.size() / kLeastTiles, pieces_each * pool->size());
    std::mutex mutex;
    pool->fork(0, pieces, [&](std::size_t piece, WorkerId /*id*/) {
      const std::size_t begin = due.size() * piece / pieces;
      const Activity own =
          compute(kernel, side, generations,
                  due.subspan(begin, due.size() * (piece + 1) / pieces - begin), sample_one_in);
      const std::scoped_lock lock(mutex);
      activity += own;
    });
  } else {
    activity = compute(kernel, side, generations, due, sample_one_in);
  }
  if (activity.spread) {
    for (const Index index : due) {
      const unsigned unheard = flags(side)[index].load(kRelaxed);
      if (unheard == 0) continue;
      wake_all_around(index, side, unheard);
      flags(side)[index].store(0, kRelaxed);
    }
  }
  if (side == 1 && count_ > tidy_count_ * kGrowthBeforeTidying + kFewSites) drop_empty_sites();
  return activity;
}

// Most flags are clear, so this gathers 64 of them into the bits of a word. Multiplying moves the
// lowest bits of eight bytes into the top byte.
std::span<const TileField::Index> TileField::take_due(std::size_t side) {
  constexpr std::uint64_t kGatherBits = 0x0102040810204080;
  Index* const due = due_.as<Index>();
  std::size_t count = 0;
  for (std::size_t first = 0; first < count_; first += 64) {
    std::array<std::uint64_t, 8> words;  // NOLINT(*-member-init)
    std::memcpy(words.data(), flags(side) + first, sizeof words);
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < words.size(); ++i) bits |= words[i] * kGatherBits >> 56 << 8 * i;
    for (; bits != 0; bits &= bits - 1)
      due[count++] = static_cast<Index>(first + std::countr_zero(bits));
  }
  return {due, count};
}

// Writes only these sites' targets and flags, and sets flags of the opposite pass anywhere.
TileField::Activity TileField::compute(const Kernel& kernel, std::size_t side,
                                       std::size_t generations, std::span<const Index> due,
                                       std::size_t sample_one_in) {
  constexpr std::size_t kBatch = 32;
  std::array<TilePass, kBatch> passes;  // NOLINT(*-member-init)
  std::atomic<std::uint8_t>* const own_flags = flags(side);
  std::atomic<std::uint8_t>* const next_flags = flags(1 - side);
  Site* const sites = &site(0);
  std::atomic<std::uint8_t> nobody;
  const std::size_t mirror = side == 0 ? 0 : 3;
  StopCheck stop_check(store_->control());
  Activity activity = {.computed = due.size()};
  for (std::size_t count = 0; !due.empty(); due = due.subspan(count)) {
    count = std::min(due.size(), kBatch);
    for (std::size_t i = 0; i < count; ++i) {
      Site& here = sites[due[i]];
      for (std::size_t corner = 0; corner < 4; ++corner)
        passes[i].sources[corner] = &sites[here.neighbours[side][corner ^ mirror]].tiles[side];
      passes[i].target = &here.tiles[1 - side];
      here.population = kUncounted;
    }
    kernel.advance_tiles(side == 0 ? Drift::kSouthEast : Drift::kNorthWest, generations,
                         std::span(passes).first(count));
    for (std::size_t i = 0; i < count; ++i) {
      const Site& here = sites[due[i]];
      const unsigned changes = passes[i].changes;
      // These go by arithmetic, since a branch would be as good as random.
      unsigned missing = 0;
      for (std::size_t neighbour = 0; neighbour < 4; ++neighbour) {
        const Index reader = here.neighbours[side][neighbour];
        missing |= static_cast<unsigned>(reader == kBlank) << neighbour;
        const std::array<std::atomic<std::uint8_t>*, 2> targets = {&nobody, next_flags + reader};
        targets[(changes & ~missing) >> neighbour & 1]->store(kDue, kRelaxed);
      }
      own_flags[due[i]].store(static_cast<std::uint8_t>(changes & missing), kRelaxed);
      activity.spread |= (changes & missing) != 0;
      if (sample_one_in != 0 && here.sample_key * sample_one_in >> 32 == 0 && changes != 0)
        activity.novel += 2 * sample_one_in * novel_windows(*passes[i].target);
    }
    stop_check.poll();
  }
  return activity;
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
  last_painted_ = kBlank;
  for (Index index = 1; index < count_; ++index) link(index);
}

void TileField::erase_tile(std::int64_t x, std::int64_t y) {
  const Index index = site_at({y / kHeight, x / kWidth});
  site(index).tiles[0] = {};
  site(index).population = 0;
  wake_all_around(index, 1, kEverywhere);
  flags(1)[index].store(kDue, kRelaxed);
}

void TileField::sort_filled_sites() {
  filled_.clear();
  for (const Site& here : std::span(&site(0), count_)) {
    if (here.population != 0 && !is_empty(here.tiles[0])) filled_.push_back(&here);
  }
  std::ranges::sort(filled_, {}, &Site::position);
}

Tree TileField::tree(const BigInt& x, const BigInt& y) {
  Position corner = {};
  for (const Site& here : std::span(&site(0), count_))
    corner = {std::min(corner.first, here.position.first * kHeight),
              std::min(corner.second, here.position.second * kWidth)};
  RowBuilder builder(*store_, x + corner.second, y + corner.first);
  Position next = corner;
  each_piece([&](std::int64_t column, std::int64_t row, std::uint64_t cells) {
    if (row != next.first) {
      builder.end_rows(row - next.first);
      next.second = corner.second;
    }
    if (column != next.second) builder.add_run(false, column - next.second);
    builder.add_cells(cells, Tile::kWidth);
    next = {row, column + kWidth};
  });
  return builder.finish();
}

}  // namespace hashlife
