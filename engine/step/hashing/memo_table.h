#pragma once

#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "engine/core/page_array.h"
#include "engine/tree/store.h"

namespace hashlife {

// One of the memo's hash tables. It is a cache: a bucket is one cache line of three entries, and a
// fourth evicts the least used. It starts small, and grows and shrinks in place.
//
// Any number of threads may use a View at once. The other calls need the table alone.
class MemoTable {
 public:
  // Names a step. It takes no bits in an entry: it is mixed into the low bits of the bucket's
  // number, so one square under two tags lies in two buckets.
  using Tag = std::uint32_t;
  static constexpr Tag kTags = 1024;

  // A square, in a form that can be turned back: the hash alone picks an entry from a bucket, and
  // with the northern pair it stands for all four ids.
  struct Key {
    std::uint64_t north;
    std::uint64_t hash;

    static Key of(const Quad& square) {
      const auto words = square.words();
      return {words[0], words[0] * kNorthFactor + words[1] * kSouthFactor};
    }
    [[nodiscard]] Quad square() const;
  };

  struct Bucket;
  class View;

  MemoTable(Store& store, std::size_t max_bytes);

  // Valid until the table is next resized, which a poll or a charge to the budget may do.
  [[nodiscard]] View view(Tag tag) const;

  // For those who take one square at a time, on any number of threads. insert() is true when
  // review() is due.
  [[nodiscard]] std::optional<Id> find(Tag tag, const Quad& square) const;
  bool insert(Tag tag, const Quad& square, Id result);

  // What a thread has inserted since it last reported.
  struct InsertCounts {
    std::size_t insertions = 0;
    std::size_t repeats = 0;  // An estimate of those that had been computed before, and evicted.
  };
  // True when review() is due.
  bool report(const InsertCounts& counts);
  [[nodiscard]] bool should_grow() const;
  // Whether it has passed the size up to which it grows as it fills.
  [[nodiscard]] bool large() const { return buckets_ >= kSmall; }
  // Grows the table if that would pay and the budget allows.
  void review(ParallelFor parallel_for);

  // What shrink_by() could give back.
  [[nodiscard]] std::size_t spare_bytes() const;
  void shrink_by(std::size_t bytes);

  // Drops every entry, and gives back the memory.
  void clear();
  // Drops the entries of every tag from `first` up.
  void forget_tags(Tag first);
  // Keeps the squares of the entries of that rank, for as long as there is room.
  void keep(unsigned rank, Marker& marker) const;
  void forget_dead(const Marker& marker, ParallelFor parallel_for);

 private:
  // Sizes are multiples of this, so resizing never changes the bits that a tag is mixed into.
  static constexpr std::size_t kMinBuckets = kTags;
  static constexpr std::size_t kSmall = std::size_t{1} << 14;
  static constexpr int kSampleLog2 = 14;
  static constexpr std::uint64_t kNorthFactor = 0x9e3779b97f4a7c15;
  static constexpr std::uint64_t kSouthFactor = 0xd1342543de82ef95;  // Odd, so it has an inverse.

  void set_buckets(std::size_t count);
  void grow(std::size_t count, ParallelFor parallel_for);

  Store* store_;
  std::size_t max_buckets_;
  PageArray region_;
  PageArray sample_;
  std::size_t buckets_ = 0;
  bool capped_ = false;  // By the budget, at the last review.
  alignas(64) std::atomic<std::size_t> insertions_ = 0;
  std::atomic<std::size_t> repeats_ = 0;
};

// Evicting by use recomputes less than evicting by cost does.
//
// The clock algorithm in one byte: a rank for each entry of a bucket, and which is next in turn for
// eviction. Threads update it without a lock, since it is only a hint.
namespace usage {

inline constexpr unsigned kWays = 3;

// A free way may still hold a stale copy of an entry, which is as true as the entry itself.
inline constexpr unsigned kFree = 0;
inline constexpr unsigned kNew = 1;
inline constexpr unsigned kTopRank = 3;

constexpr unsigned one_rank(unsigned way) { return 1U << (2 * way); }
constexpr unsigned rank(unsigned usage, unsigned way) { return usage / one_rank(way) % 4; }
constexpr unsigned turn(unsigned usage) { return usage / one_rank(kWays) % kWays; }

// For a hit on each way, and for a miss.
inline constexpr auto kAfterHit = [] {
  std::array<std::array<std::uint8_t, kWays + 1>, 256> after{};
  for (unsigned usage = 0; usage < after.size(); ++usage) {
    for (unsigned way = 0; way <= kWays; ++way) {
      const bool rises = way < kWays && rank(usage, way) < kTopRank;
      after[usage][way] = static_cast<std::uint8_t>(usage + (rises ? one_rank(way) : 0));
    }
  }
  return after;
}();

struct Eviction {
  std::uint8_t way;
  std::uint8_t usage;
};

// A free way if there is one. Otherwise the hand passes over entries that were hit, demoting each.
inline constexpr auto kEvictions = [] {
  std::array<Eviction, 256> evictions{};
  for (unsigned before = 0; before < evictions.size(); ++before) {
    unsigned usage = before % one_rank(kWays);
    unsigned way = turn(before);
    for (unsigned free = kWays; free-- > 0;) way = rank(usage, free) == kFree ? free : way;
    for (; rank(usage, way) > kNew; way = (way + 1) % kWays) usage -= one_rank(way);
    usage |= kNew * one_rank(way) | (way + 1) % kWays * one_rank(kWays);
    evictions[before] = {static_cast<std::uint8_t>(way), static_cast<std::uint8_t>(usage)};
  }
  return evictions;
}();

}  // namespace usage

struct alignas(64) MemoTable::Bucket {
  std::array<std::atomic<std::uint64_t>, usage::kWays> hashes;
  std::array<std::atomic<std::uint64_t>, usage::kWays> norths;
  std::array<std::atomic<Id>, usage::kWays> results;
  // A sequence lock: odd while an entry is being written. To come full circle during one read it
  // would take 32,768 insertions here, but a review, which waits for that read, comes every few.
  std::atomic<std::uint16_t> version;
  std::atomic<std::uint8_t> usage;
};
static_assert(sizeof(MemoTable::Bucket) == 64);

// The table for one tag. `kShared` says whether other threads are using it.
class MemoTable::View {
 public:
  View(const MemoTable& memo, Tag tag)
      : start_(memo.region_.as<std::byte>()),
        sample_(memo.sample_.as<std::atomic<std::uint16_t>>()),
        bytes_(memo.buckets_ * sizeof(Bucket)),
        mask_(std::bit_ceil(bytes_) - sizeof(Bucket)),
        tag_(tag * sizeof(Bucket)) {}

  // Its number is the low bits of the hash's upper half. With linear hashing, numbers that the
  // table is too short for fall into its first half.
  [[nodiscard]] Bucket* bucket(std::uint64_t hash) const {
    std::size_t offset = ((hash >> 26) ^ tag_) & mask_;
    offset = offset < bytes_ ? offset : offset & (mask_ >> 1);
    return static_cast<Bucket*>(static_cast<void*>(start_ + offset));
  }

  // On a miss, `result` is some other live id. There is no branch, as none could be predicted.
  template <bool kShared, bool kCountHit>
  static bool find(Bucket& bucket, const Key& key, Id& result) {
    const unsigned version = kShared ? bucket.version.load(std::memory_order_acquire) : 0;
    const auto either = [&](std::size_t way, std::size_t otherwise) {
      const bool same = bucket.hashes[way].load(kRelaxed) == key.hash;
      way = __builtin_expect_with_probability(same, true, 0.5) ? way : otherwise;
      asm("" : "+r"(way));  // Or the compiler would copy the rest of the function into branches.
      return way;
    };
    const std::size_t way = either(2, either(1, 0));
    std::uint64_t difference = (bucket.hashes[way].load(std::memory_order_acquire) ^ key.hash) |
                               (bucket.norths[way].load(std::memory_order_acquire) ^ key.north);
    result = bucket.results[way].load(std::memory_order_acquire);
    if (kShared) difference |= bucket.version.load(kRelaxed) ^ (version & ~1U);
    if (kCountHit) {
      const std::uint8_t before = bucket.usage.load(kRelaxed);
      const std::uint8_t after = usage::kAfterHit[before][difference == 0 ? way : usage::kWays];
      // A needless write would take the line from other cores.
      if (!kShared || after != before) bucket.usage.store(after, kRelaxed);
    }
    return difference == 0;
  }

  // The keys of the first few buckets leave fingerprints, which long outlive their entries and so
  // show how much eviction costs. Call it before the insertion.
  void sample(Bucket* bucket, const Key& key, InsertCounts& counts) const {
    if (static_cast<const void*>(bucket) >= start_ + kMinBuckets * sizeof(Bucket) || key.hash == 0)
      return;
    // Two threads may compute a square at once, which no larger memo would prevent.
    if (Id known = kEmpty; find<true, false>(*bucket, key, known)) return;
    const std::uint64_t mixed = (std::rotl(key.hash, 32) + tag_) * kNorthFactor;
    const auto fingerprint = static_cast<std::uint16_t>(mixed >> 32 | 1);
    std::atomic<std::uint16_t>& slot = sample_[mixed >> (64 - kSampleLog2)];
    if (slot.load(kRelaxed) == fingerprint) {
      counts.repeats += bytes_ / (kMinBuckets * sizeof(Bucket));
    }
    slot.store(fingerprint, kRelaxed);
  }

  // Gives up if another thread is writing the same bucket.
  template <bool kShared>
  static void insert(Bucket& bucket, const Key& key, Id result) {
    auto version = static_cast<std::uint16_t>(bucket.version.load(kRelaxed) & ~1U);
    if (kShared &&
        !bucket.version.compare_exchange_strong(version, static_cast<std::uint16_t>(version + 1),
                                                std::memory_order_acquire)) {
      return;
    }
    const usage::Eviction eviction = usage::kEvictions[bucket.usage.load(kRelaxed)];
    bucket.usage.store(eviction.usage, kRelaxed);
    bucket.hashes[eviction.way].store(key.hash, std::memory_order_release);
    bucket.norths[eviction.way].store(key.north, std::memory_order_release);
    bucket.results[eviction.way].store(result, std::memory_order_release);
    if (kShared) {
      bucket.version.store(static_cast<std::uint16_t>(version + 2), std::memory_order_release);
    }
  }

 private:
  std::byte* start_;
  std::atomic<std::uint16_t>* sample_;
  std::size_t bytes_;
  std::size_t mask_;
  std::size_t tag_;
};

inline MemoTable::View MemoTable::view(Tag tag) const { return {*this, tag}; }

inline std::optional<Id> MemoTable::find(Tag tag, const Quad& square) const {
  const Key key = Key::of(square);
  Id result = kEmpty;
  return View::find<true, false>(*view(tag).bucket(key.hash), key, result) ? std::optional(result)
                                                                           : std::nullopt;
}

}  // namespace hashlife
