#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>

#include "engine/core/region.h"
#include "engine/tree/store.h"

namespace hashlife {

// Remembers what became of a square, keyed by its four children and the step that it took. It is a
// cache: a bucket is one cache line of three entries, and a fourth evicts the least used. It starts
// small, grows in place, and gives memory back to the budget when anything else needs it.
//
// Any number of threads may use a View at once. The other calls need the memo alone.
class Memo : public Holder {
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

  explicit Memo(Store& store);
  Memo(const Memo&) = delete;
  Memo& operator=(const Memo&) = delete;
  ~Memo() override;

  // Valid until the memo is next resized, which a poll or a charge to the budget may do.
  [[nodiscard]] View view(Tag tag) const;

  // Counts insertions, which a thread reports now and then. True when review() is due.
  bool note_insertions(std::size_t count) {
    return insertions_.fetch_add(count, std::memory_order_relaxed) + count >= review_at_;
  }
  // Grows the memo if it is filling and the budget allows.
  void review(Spread spread);

  // Drops the entries of every tag from `first` up, so that those tags can name other steps.
  void forget_tags(Tag first);

  [[nodiscard]] std::size_t bytes() const { return region_.size(); }

  void keep_useful(Marker& marker) const override;
  void forget_dead(const Marker& marker, Spread spread) override;

 private:
  static constexpr std::uint64_t kNorthFactor = 0x9e3779b97f4a7c15;
  static constexpr std::uint64_t kSouthFactor = 0xd1342543de82ef95;  // Odd, so it has an inverse.

  void set_buckets(std::size_t count);
  void grow(std::size_t count, Spread spread);
  void shrink(std::size_t count);

  Region region_;
  std::size_t buckets_ = 0;
  std::size_t review_at_ = 0;
  alignas(64) std::atomic<std::size_t> insertions_ = 0;
};

// How often each entry of a bucket was hit, up to three, and which is next in turn for eviction:
// the clock algorithm in one byte. Threads update it without a lock, since it is only a hint.
namespace usage {

inline constexpr unsigned kWays = 3;

constexpr unsigned hits(unsigned usage, unsigned way) { return usage >> (2 * way) & 3; }
constexpr unsigned turn(unsigned usage) { return usage >> (2 * kWays); }
constexpr unsigned one_hit(unsigned way) { return 1U << (2 * way); }
constexpr unsigned with_turn(unsigned usage, unsigned way) {
  return usage % one_hit(kWays) + way % kWays * one_hit(kWays);
}

struct Eviction {
  std::uint8_t way;
  std::uint8_t usage;
};

// The hand passes over entries that were hit, and takes one hit from each.
inline constexpr std::array<Eviction, 256> kEvictions = [] {
  std::array<Eviction, 256> evictions{};
  for (unsigned before = 0; before < evictions.size(); ++before) {
    unsigned usage = before;
    unsigned way = turn(before) % kWays;
    for (; hits(usage, way) > 0; way = (way + 1) % kWays) usage -= one_hit(way);
    evictions[before] = {static_cast<std::uint8_t>(way),
                         static_cast<std::uint8_t>(with_turn(usage, way + 1))};
  }
  return evictions;
}();

}  // namespace usage

struct alignas(64) Memo::Bucket {
  std::array<std::atomic<std::uint64_t>, usage::kWays> hashes;
  std::array<std::atomic<std::uint64_t>, usage::kWays> norths;
  std::array<std::atomic<Id>, usage::kWays> results;
  // A sequence lock: odd while an entry is being written. To come full circle during one read it
  // would take 32,768 insertions here, but a review, which waits for that read, comes every few.
  std::atomic<std::uint16_t> version;
  std::atomic<std::uint8_t> usage;
};
static_assert(sizeof(Memo::Bucket) == 64);

// The memo for one tag. `kShared` says whether other threads are using the memo.
class Memo::View {
 public:
  View(Bucket* buckets, std::size_t count, Tag tag)
      : buckets_(buckets), count_(count), mask_(std::bit_ceil(count) - 1), tag_(tag) {}

  // Linear hashing: buckets that the table is too short for fall into its first half.
  [[nodiscard]] Bucket* bucket(std::uint64_t hash) const {
    const std::size_t index = ((hash >> 32) ^ tag_) & mask_;
    return buckets_ + (index < count_ ? index : index & (mask_ >> 1));
  }

  // Sets `result`, to kEmpty on a miss. There is no branch, as none could be predicted.
  template <bool kShared>
  static bool find(Bucket& bucket, const Key& key, Id& result, bool count_hit) {
    const unsigned version = kShared ? bucket.version.load(std::memory_order_acquire) : 0;
    const unsigned way = (bucket.hashes[1].load(std::memory_order_relaxed) == key.hash ? 1U : 0U) |
                         (bucket.hashes[2].load(std::memory_order_relaxed) == key.hash ? 2U : 0U);
    const unsigned at = std::min(way, usage::kWays - 1);
    std::uint64_t difference = (bucket.hashes[at].load(std::memory_order_acquire) ^ key.hash) |
                               (bucket.norths[at].load(std::memory_order_acquire) ^ key.north);
    const Id found = bucket.results[at].load(std::memory_order_acquire);
    if (kShared) difference |= bucket.version.load(std::memory_order_relaxed) ^ (version & ~1U);
    const unsigned hit = difference == 0 ? 1 : 0;
    result = found & (0 - hit);
    if (count_hit) {
      const unsigned before = bucket.usage.load(std::memory_order_relaxed);
      if (hit != 0 && usage::hits(before, at) < 3) {
        bucket.usage.store(static_cast<std::uint8_t>(before + usage::one_hit(at)),
                           std::memory_order_relaxed);
      }
    }
    return hit != 0;
  }

  // Gives up if another thread is writing the same bucket.
  template <bool kShared>
  static void insert(Bucket& bucket, const Key& key, Id result) {
    auto version = static_cast<std::uint16_t>(bucket.version.load(std::memory_order_relaxed) & ~1U);
    if (kShared &&
        !bucket.version.compare_exchange_strong(version, static_cast<std::uint16_t>(version + 1),
                                                std::memory_order_acquire)) {
      return;
    }
    const usage::Eviction eviction = usage::kEvictions[bucket.usage.load(std::memory_order_relaxed)];
    bucket.usage.store(eviction.usage, std::memory_order_relaxed);
    bucket.hashes[eviction.way].store(key.hash, std::memory_order_release);
    bucket.norths[eviction.way].store(key.north, std::memory_order_release);
    bucket.results[eviction.way].store(result, std::memory_order_release);
    if (kShared) {
      bucket.version.store(static_cast<std::uint16_t>(version + 2), std::memory_order_release);
    }
  }

 private:
  Bucket* buckets_;
  std::size_t count_;
  std::size_t mask_;
  Tag tag_;
};

inline Memo::View Memo::view(Tag tag) const { return {region_.as<Bucket>(), buckets_, tag}; }

}  // namespace hashlife
