#include "engine/step/hashing/memo_table.h"

#include <algorithm>
#include <cstring>

namespace hashlife {
namespace {

using Bucket = MemoTable::Bucket;
using usage::kWays;

constexpr std::size_t kMaxBuckets = std::size_t{1} << 32;

constexpr std::size_t kBucketsPerCheck = std::size_t{1} << 19;

struct Entry {
  MemoTable::Key key;
  Id result;
  unsigned rank;
};

Entry read(const Bucket& bucket, unsigned way) {
  return {{bucket.norths[way].load(kRelaxed), bucket.hashes[way].load(kRelaxed)},
          bucket.results[way].load(kRelaxed),
          usage::rank(bucket.usage.load(kRelaxed), way)};
}

void write(Bucket& bucket, unsigned way, const Entry& entry) {
  bucket.hashes[way].store(entry.key.hash, kRelaxed);
  bucket.norths[way].store(entry.key.north, kRelaxed);
  bucket.results[way].store(entry.result, kRelaxed);
  const unsigned others = bucket.usage.load(kRelaxed) & ~(usage::kTopRank * usage::one_rank(way));
  bucket.usage.store(static_cast<std::uint8_t>(others + entry.rank * usage::one_rank(way)),
                     kRelaxed);
}

// Wipes stale copies too.
template <typename Wanted>
void filter(Bucket& bucket, Wanted wanted) {
  for (unsigned way = 0; way < kWays; ++way) {
    const Entry entry = read(bucket, way);
    if (entry.rank == usage::kFree || !wanted(entry)) write(bucket, way, {});
  }
}

// Both halves get a copy of every entry, and each frees those that belong to the other.
void split(Bucket& low, Bucket& high, int bit) {
  unsigned moved = 0;
  for (unsigned way = 0; way < kWays; ++way) {
    const std::uint64_t hash = low.hashes[way].load(kRelaxed);
    moved |= static_cast<unsigned>(hash >> (32 + bit) & 1) * usage::kTopRank * usage::one_rank(way);
  }
  std::memcpy(static_cast<void*>(&high), &low, sizeof(Bucket));
  const unsigned ranks = low.usage.load(kRelaxed);
  low.usage.store(static_cast<std::uint8_t>(ranks & ~moved), kRelaxed);
  high.usage.store(static_cast<std::uint8_t>(ranks & moved), kRelaxed);
}

}  // namespace

Quad MemoTable::Key::square() const {
  constexpr std::uint64_t kInverse = 0x572b5ee77a54e3bd;
  static_assert(kInverse * kSouthFactor == 1);
  return std::bit_cast<Quad>(std::array{north, (hash - north * kNorthFactor) * kInverse});
}

MemoTable::MemoTable(Store& store, std::size_t max_bytes)
    : store_(&store),
      max_buckets_(std::clamp(max_bytes / sizeof(Bucket) / kMinBuckets * kMinBuckets, kMinBuckets,
                              kMaxBuckets)),
      region_(store.budget(), max_buckets_ * sizeof(Bucket)),
      sample_(store.budget(), sizeof(std::uint16_t) << kSampleLog2) {
  sample_.resize_to_fill(sizeof(std::uint16_t) << kSampleLog2);
  set_buckets(kMinBuckets);
}

std::size_t MemoTable::spare_bytes() const { return (buckets_ - kMinBuckets) * sizeof(Bucket); }

void MemoTable::set_buckets(std::size_t count) {
  region_.resize_to_fill(count * sizeof(Bucket));
  buckets_ = count;
}

bool MemoTable::insert(Tag tag, const Quad& square, Id result) {
  const Key key = Key::of(square);
  const View own = view(tag);
  // Threads would fight over the table's counts, so one insertion in many reports for them all.
  constexpr std::size_t kOneIn = 32;
  InsertCounts counts = {.insertions = key.hash < ~0ULL / kOneIn ? kOneIn : 0};
  own.sample(own.bucket(key.hash), key, counts);
  View::insert<true>(*own.bucket(key.hash), key, result);
  return counts.insertions + counts.repeats != 0 && report(counts);
}

// A small table grows as it fills. A large one grows once evictions have wasted about the work that
// growing costs, so a pattern that never comes back to its old squares stays small.
bool MemoTable::should_grow() const {
  // Far beyond the caches, a larger table also makes every lookup slower.
  constexpr std::size_t kLarge = std::size_t{1} << 20;
  const std::size_t buckets_per_repeat = buckets_ < kLarge ? 4 : 3;
  if (!large()) return insertions_ >= buckets_ + 2 * kMinBuckets;
  // One key that thrashes in the sample can make the estimate exceed the insertions.
  return std::min(repeats_.load(), insertions_.load()) >= buckets_ / buckets_per_repeat;
}

bool MemoTable::report(const InsertCounts& counts) {
  insertions_.fetch_add(counts.insertions, kRelaxed);
  repeats_.fetch_add(counts.repeats, kRelaxed);
  // Repeats that stay rare for this long are forgiven. A table that the processor's cache still
  // holds has more to lose by growing.
  const std::size_t patience = buckets_ < 4 * kSmall ? 1 : 16;
  return (should_grow() && !capped_) || insertions_ >= patience * buckets_ + 4 * kMinBuckets;
}

void MemoTable::review(ParallelFor parallel_for) {
  // A little stays free, so that small charges do not each cost a shrink.
  const Budget& budget = store_->budget();
  const std::size_t spare = budget.unused() - std::min(budget.unused(), budget.limit() / 64);
  const std::size_t affordable = (buckets_ + spare / sizeof(Bucket)) / kMinBuckets * kMinBuckets;
  const std::size_t count = std::min({2 * buckets_, affordable, max_buckets_});
  capped_ = count <= buckets_;
  if (should_grow() && !capped_) grow(count, parallel_for);
  insertions_ = 0;
  repeats_ = 0;
}

// Each new bucket takes from one old one the entries whose hash has the new bucket's top bit.
void MemoTable::grow(std::size_t count, ParallelFor parallel_for) {
  std::size_t first = buckets_;
  set_buckets(count);
  auto* buckets = region_.as<Bucket>();
  while (first < count) {
    if (store_->control().stopped()) return set_buckets(first);
    const std::size_t bit = std::bit_floor(first);
    const std::size_t last = std::min({count, 2 * bit, first + kBucketsPerCheck});
    parallel_for(last - first, [&](std::size_t begin, std::size_t end) {
      for (std::size_t index = first + begin; index < first + end; ++index) {
        split(buckets[index - bit], buckets[index], std::countr_zero(bit));
      }
    });
    first = last;
  }
}

// Each dropped bucket joins the one that it was split from, and the three most used entries stay.
void MemoTable::shrink_by(std::size_t bytes) {
  const std::size_t spare = (std::min(bytes, spare_bytes()) + sizeof(Bucket) - 1) / sizeof(Bucket);
  const std::size_t count = (buckets_ - spare) / kMinBuckets * kMinBuckets;
  auto* buckets = region_.as<Bucket>();
  for (std::size_t index = buckets_; index-- > count;) {
    if (index % kBucketsPerCheck == 0 && store_->control().stopped()) break;
    Bucket& target = buckets[index - std::bit_floor(index)];
    for (unsigned from = 0; from < kWays; ++from) {
      const unsigned least =
          std::ranges::min({0U, 1U, 2U}, {}, [&](unsigned way) { return read(target, way).rank; });
      const Entry entry = read(buckets[index], from);
      if (entry.rank > read(target, least).rank) write(target, least, entry);
    }
  }
  set_buckets(count);
}

void MemoTable::clear() {
  shrink_by(spare_bytes());
  forget_tags(0);
}

void MemoTable::forget_tags(Tag first) {
  for (std::size_t index = 0; index < buckets_; ++index) {
    if (index % kBucketsPerCheck == 0) store_->control().check();
    filter(region_.as<Bucket>()[index],
           [&](const Entry& entry) { return ((entry.key.hash >> 32) ^ index) % kTags < first; });
  }
}

void MemoTable::keep(unsigned rank, Marker& marker) const {
  for (std::size_t index = 0; index < buckets_ && marker.has_room(); ++index) {
    if (index % kBucketsPerCheck == 0) store_->control().check();
    const Bucket& bucket = region_.as<Bucket>()[index];
    for (unsigned way = 0; way < kWays; ++way) {
      const Entry entry = read(bucket, way);
      if (entry.rank != rank) continue;
      for (const Id child : entry.key.square().children()) marker.keep(child);
      marker.keep(entry.result);
    }
  }
}

void MemoTable::forget_dead(const Marker& marker, ParallelFor parallel_for) {
  in_slices(store_->control(), parallel_for, buckets_, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) {
      filter(region_.as<Bucket>()[index], [&](const Entry& entry) {
        bool alive = marker.kept(entry.result);
        for (const Id child : entry.key.square().children()) alive &= marker.kept(child);
        return alive;
      });
    }
  });
}

}  // namespace hashlife
