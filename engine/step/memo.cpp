#include "engine/step/memo.h"

#include <algorithm>
#include <bit>

namespace hashlife {
namespace {

using Bucket = Memo::Bucket;
using usage::kWays;

constexpr std::size_t kMaxBuckets = std::size_t{1} << 32;

struct Entry {
  Memo::Key key;
  Id result;
  unsigned hits;

  [[nodiscard]] bool unused() const { return (key.north | key.hash) == 0; }
};

Entry read(const Bucket& bucket, unsigned way) {
  constexpr auto kRelaxed = std::memory_order_relaxed;
  return {{bucket.norths[way].load(kRelaxed), bucket.hashes[way].load(kRelaxed)},
          bucket.results[way].load(kRelaxed),
          usage::hits(bucket.usage.load(kRelaxed), way)};
}

// Oldest first.
[[gnu::always_inline]] inline std::array<Entry, kWays> read_all(const Bucket& bucket) {
  const unsigned turn = usage::turn(bucket.usage.load(std::memory_order_relaxed));
  return {read(bucket, turn), read(bucket, turn == 2 ? 0 : turn + 1),
          read(bucket, turn == 0 ? 2 : turn - 1)};
}

// Fills a bucket anew with up to three entries, and leaves the free ways next in turn.
class Refill {
 public:
  explicit Refill(Bucket& bucket) : bucket_(&bucket) {
    for (unsigned way = 0; way < kWays; ++way) write(way, {}, 0);
  }
  Refill(const Refill&) = delete;
  Refill& operator=(const Refill&) = delete;
  ~Refill() {
    bucket_->usage.store(static_cast<std::uint8_t>(usage::with_turn(usage_, count_)),
                         std::memory_order_relaxed);
  }

  void add_if(bool wanted, const Entry& entry) {
    const std::uint64_t mask = 0 - static_cast<std::uint64_t>(wanted);
    write(count_, entry, mask);
    usage_ += entry.hits * usage::one_hit(count_) & static_cast<unsigned>(mask);
    count_ += wanted ? 1 : 0;
  }

 private:
  void write(unsigned way, const Entry& entry, std::uint64_t mask) {
    bucket_->hashes[way].store(entry.key.hash & mask, std::memory_order_relaxed);
    bucket_->norths[way].store(entry.key.north & mask, std::memory_order_relaxed);
    bucket_->results[way].store(entry.result & static_cast<Id>(mask), std::memory_order_relaxed);
  }

  Bucket* bucket_;
  unsigned count_ = 0;
  unsigned usage_ = 0;
};

template <typename Wanted>
void filter(Bucket& bucket, Wanted wanted) {
  const auto entries = read_all(bucket);
  Refill refill(bucket);
  for (const Entry& entry : entries) refill.add_if(!entry.unused() & wanted(entry), entry);
}

constexpr std::uint64_t inverse(std::uint64_t odd) {
  std::uint64_t inverse = odd;
  while (odd * inverse != 1) inverse *= 2 - odd * inverse;
  return inverse;
}

}  // namespace

Quad Memo::Key::square() const {
  constexpr std::uint64_t kInverse = inverse(kSouthFactor);
  return std::bit_cast<Quad>(std::array{north, (hash - north * kNorthFactor) * kInverse});
}

Memo::Memo(Store& store)
    : Holder(store),
      region_(store.budget(), kMaxBuckets * sizeof(Bucket)),
      sample_(store.budget(), sizeof(std::uint16_t) << kSampleLog2) {
  sample_.resize(sizeof(std::uint16_t) << kSampleLog2);
  store.table<Quad>().cell(kEmpty).link = kEmpty;
  set_buckets(kMinBuckets);
  store.budget().on_shortage([this](std::size_t bytes) {
    const std::size_t spare = std::min(buckets_, (bytes + sizeof(Bucket) - 1) / sizeof(Bucket));
    shrink(std::max((buckets_ - spare) / kMinBuckets * kMinBuckets, kMinBuckets));
  });
}

Memo::~Memo() { store().budget().set_reclaimable(0); }

void Memo::set_buckets(std::size_t count) {
  region_.resize(count * sizeof(Bucket));
  buckets_ = count;
  store().budget().set_reclaimable((count - kMinBuckets) * sizeof(Bucket));
}

static double tune(const char* name, double value) {
  const char* text = getenv(name);
  return text ? atof(text) : value;
}
static const double kRegret = tune("REGRET", 0.25), kCheap = tune("CHEAP", 65536),
                    kGrowth = tune("GROWTH", 2);
// A small memo grows as it fills. A large one grows once the work that evictions have wasted is
// about what growing costs, so a pattern that never comes back to its old squares stays small.
bool Memo::should_grow() const {
  return buckets_ < kCheap ? insertions_ >= buckets_ : repeats_ >= buckets_ * kRegret;
}

bool Memo::report(const Tally& tally) {
  insertions_.fetch_add(tally.insertions, std::memory_order_relaxed);
  repeats_.fetch_add(tally.repeats, std::memory_order_relaxed);
  return should_grow() || insertions_ >= 16 * buckets_;
}

void Memo::review(Spread spread) {
  // A little stays free, so that small charges do not each cost a shrink.
  const Budget& budget = store().budget();
  const std::size_t spare = budget.unused() - std::min(budget.unused(), budget.limit() / 64);
  const std::size_t affordable = (buckets_ + spare / sizeof(Bucket)) / kMinBuckets * kMinBuckets;
  const std::size_t count = std::min({(size_t)kGrowth * buckets_, affordable, kMaxBuckets});
  if (should_grow() && count > buckets_) grow(count, spread);
  insertions_ = 0;
  repeats_ = 0;
}

// Each new bucket takes from one old one the entries whose hash has the new bucket's top bit.
void Memo::grow(std::size_t count, Spread spread) {
  std::size_t first = buckets_;
  set_buckets(count);
  auto* buckets = region_.as<Bucket>();
  while (first < count) {
    const std::size_t bit = std::bit_floor(first);
    const std::size_t last = std::min(count, 2 * bit);
    spread(last - first, [&](std::size_t begin, std::size_t end) {
      for (std::size_t index = first + begin; index < first + end; ++index) {
        const auto entries = read_all(buckets[index - bit]);
        Refill low(buckets[index - bit]);
        Refill high(buckets[index]);
        for (const Entry& entry : entries) {
          const bool moves = (entry.key.hash >> 32 & bit) != 0;
          low.add_if(!moves & !entry.unused(), entry);
          high.add_if(moves, entry);
        }
      }
    });
    first = last;
  }
}

// Each dropped bucket joins the one that it was split from, and the three most used entries stay.
void Memo::shrink(std::size_t count) {
  auto* buckets = region_.as<Bucket>();
  for (std::size_t index = buckets_; index-- > count;) {
    Bucket& target = buckets[index - std::bit_floor(index)];
    auto best = read_all(target);
    const auto worth = [](const Entry& entry) { return entry.unused() ? 0 : entry.hits + 1; };
    for (const Entry& entry : read_all(buckets[index])) {
      Entry& least = *std::ranges::min_element(best, {}, worth);
      if (worth(entry) > worth(least)) least = entry;
    }
    Refill refill(target);
    for (const Entry& entry : best) refill.add_if(!entry.unused(), entry);
  }
  set_buckets(count);
}

template <typename Visit>
void Memo::each_link(std::size_t begin, std::size_t end, Visit visit) const {
  const Table<Quad>& quads = store().table<Quad>();
  for (auto id = static_cast<Id>(std::max<std::size_t>(begin, 1)); id < end; ++id) {
    if (quads.marked(id) && quads.cell(id).link != kNoLink) visit(quads.cell(id).link);
  }
}

void Memo::clear() {
  forget_tags(0);
  each_link(0, store().table<Quad>().extent(), [](std::atomic<Id>& link) { link = kNoLink; });
}

void Memo::forget_tags(Tag first) {
  for (std::size_t index = 0; index < buckets_; ++index) {
    filter(region_.as<Bucket>()[index],
           [&](const Entry& entry) { return ((entry.key.hash >> 32) ^ index) % kTags < first; });
  }
}

void Memo::keep_useful(Marker& marker) const {
  for (const unsigned least_hits : {2U, 1U, 0U}) {
    for (const Bucket& bucket : std::span(region_.as<Bucket>(), buckets_)) {
      if (!marker.has_room()) return;
      for (unsigned way = 0; way < kWays; ++way) {
        const Entry entry = read(bucket, way);
        if (std::min(entry.hits, 2U) != least_hits) continue;
        for (const Id child : entry.key.square().children()) marker.keep(child);
        marker.keep(entry.result);
      }
    }
  }
}

void Memo::forget_dead(const Marker& marker, Spread spread) {
  spread(store().table<Quad>().extent(), [&](std::size_t begin, std::size_t end) {
    each_link(begin, end, [&](std::atomic<Id>& link) {
      if (!marker.kept(link)) link.store(kNoLink, std::memory_order_relaxed);
    });
  });
  spread(buckets_, [&](std::size_t begin, std::size_t end) {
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
