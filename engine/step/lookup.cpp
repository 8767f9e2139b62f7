// Whether a square is known, or a repeat, is as good as random. So these loops advance their
// counters by arithmetic and do not branch, and each is kept small enough to stay in registers.
#include "engine/step/lookup.h"

#include <algorithm>
#include <cstring>

namespace hashlife {
namespace {

using Miss = Misses::Miss;

long tune(const char* name, long value) { const char* text = getenv(name); return text ? atol(text) : value; }

// Squares are probed one block behind the prefetches.
const std::size_t kBlock = tune("BLOCK", 32);

// Counting hits costs a third more, and a sample of the batches shows well enough what is in use.
const unsigned kCountHitsOneIn = tune("HITS", 4);

struct Probe {
  std::uint64_t hash;
  Memo::Bucket* bucket;
};

template <bool kWhole>
[[gnu::noinline]] void aim(const Memo::View& shared_view, const Quad* squares, std::size_t count, Probe* probes) {
  const Memo::View memo = shared_view;
#pragma GCC unroll 2
  for (std::size_t i = 0; i < count; ++i) {
    const std::uint64_t hash = Memo::Key::of(squares[i]).hash;
    Memo::Bucket* bucket = memo.bucket<kWhole>(hash);
    __builtin_prefetch(bucket);
    probes[i].hash = hash;
    probes[i].bucket = bucket;
  }
}

void aim(const Memo::View& memo, std::span<const Quad> squares, Probe* probes) {
  (memo.whole() ? aim<true> : aim<false>)(memo, squares.data(), squares.size(), probes);
}

template <bool kShared, bool kCountHits>
std::size_t probe(const Quad* squares, const Probe* probes, std::size_t begin, std::size_t end,
            Id* results, Miss* misses, std::size_t missed) {
#pragma GCC unroll 2
  for (std::size_t i = begin; i < end; ++i) {
    const Memo::Key key{squares[i].words()[0], probes[i].hash};
    const bool hit = Memo::View::find<kShared, kCountHits>(*probes[i].bucket, key, results[i]);
    misses[missed].position = static_cast<std::uint16_t>(i);
    missed += hit ? 0 : 1;
  }
  return missed;
}

// `distinct` may be where the probes are: it is never written ahead of them.
std::size_t merge_repeats(Worker& worker, const Quad* squares, const Probe* probes,
                          std::span<Miss> misses, Quad* distinct) {
  std::size_t count = 0;
  for (Miss& miss : misses) {
    std::uint16_t& last_seen = worker.last_seen[probes[miss.position].hash >> 51];
    const Quad square = squares[miss.position];
    std::memcpy(distinct + count, &square, sizeof square);
    const std::size_t twin = std::min<std::size_t>(last_seen, count);
    const std::size_t same = 0 - static_cast<std::size_t>(distinct[twin] == square);
    const std::size_t place = count ^ ((count ^ twin) & same);
    last_seen = miss.place = static_cast<std::uint16_t>(place);
    count += place == count ? 1 : 0;
  }
  return count;
}

template <bool kShared>
void insert(const Memo::View memo, std::span<const Quad> squares, const Probe* probes, const Id* results, Memo::Tally& tally) {
  for (std::size_t i = 0; i < squares.size(); ++i) {
    const Memo::Key key{squares[i].words()[0], probes[i].hash};
    Memo::View::insert<kShared>(*probes[i].bucket, key, results[i]);
    memo.sample(probes[i].bucket, key, tally);
  }
  tally.insertions += squares.size();
}

}  // namespace

Misses::Misses(Worker& worker, Worker::Frame& frame, const Memo& memo, Memo::Tag tag, bool shared,
               std::span<const Quad> squares, Id* results) {
  const std::size_t size = squares.size();
  auto* probes = frame.scratch<Probe>(size);
  auto* misses = frame.scratch<Miss>(size);
  const Memo::View view = memo.view(tag);
  const bool count_hits = ++worker.lookups * 0x9e3779b1U <= ~0U / kCountHitsOneIn;
  const auto probe_block = shared ? (count_hits ? probe<true, true> : probe<true, false>)
                                  : (count_hits ? probe<false, true> : probe<false, false>);
  std::size_t missed = 0;
  std::size_t probed = 0;
  std::size_t aimed = 0;
  while (probed < size) {
    const std::size_t more = std::min(aimed == 0 ? 2 * kBlock : kBlock, size - aimed);
    aim(view, squares.subspan(aimed, more), probes + aimed);
    aimed += more;
    const std::size_t end = aimed == size ? size : aimed - kBlock;
    missed = probe_block(squares.data(), probes, probed, end, results, misses, missed);
    probed = end;
  }
  misses_ = {misses, missed};
  static_assert(sizeof(Probe) == sizeof(Quad));
  auto* distinct = static_cast<Quad*>(static_cast<void*>(probes));
  distinct_ = {distinct, merge_repeats(worker, squares.data(), probes, misses_, distinct)};
}

void remember(Worker& worker, const Memo& memo, Memo::Tag tag, bool shared,
              std::span<const Quad> squares, const Id* results) {
  std::array<Probe, kMaxBatch> probes;  // NOLINT(*-member-init)
  const Memo::View view = memo.view(tag);
  aim(view, squares, probes.data());
  (shared ? insert<true> : insert<false>)(view, squares, probes.data(), results, worker.unreported);
}

}  // namespace hashlife
