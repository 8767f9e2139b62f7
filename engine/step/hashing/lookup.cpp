// Whether a square is known, or a repeat, is as good as random. So these loops advance their
// counters by arithmetic and do not branch, and each is kept small enough to stay in registers.
#include "engine/step/hashing/lookup.h"

#include <algorithm>
#include <cstring>

#include "engine/core/prefetch.h"

namespace hashlife {
namespace {

using Miss = Misses::Miss;

// Counting hits costs a third more, and a sample of the batches shows well enough what is in use.
// They are taken in runs, so that the choice can be predicted.
constexpr unsigned kCountHitsOneIn = 8;
constexpr unsigned kBatchesInRun = 32;

// Insertions between a worker's reports.
constexpr std::size_t kReportEvery = 512;

struct Probe {
  std::uint64_t hash;
  MemoTable::Bucket* bucket;
};

// All the buckets are asked for before any is read, so the waits for memory overlap.
void aim_all(const MemoTable::View memo, std::span<const Quad> squares, Probe* probes) {
  for (const Quad& square : squares) {
    const std::uint64_t hash = MemoTable::Key::of(square).hash;
    *probes = {hash, memo.bucket(hash)};
    prefetch(probes++->bucket);
  }
}

// Returns the end of the misses.
template <bool kShared, bool kCountHits>
Miss* probe_all(std::span<const Quad> squares, const Probe* probes, Id* results, Miss* misses) {
  for (std::size_t i = 0; i < squares.size(); ++i) {
    const MemoTable::Key key{squares[i].words()[0], probes[i].hash};
    const bool hit = MemoTable::View::find<kShared, kCountHits>(*probes[i].bucket, key, results[i]);
    misses->position = static_cast<std::uint16_t>(i);
    misses += hit ? 0 : 1;
  }
  return misses;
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
void insert(const MemoTable::View memo, std::span<const Quad> squares, const Id* results,
            MemoTable::InsertCounts& counts) {
  for (std::size_t i = 0; i < squares.size(); ++i) {
    const MemoTable::Key key = MemoTable::Key::of(squares[i]);
    MemoTable::Bucket* bucket = memo.bucket(key.hash);
    memo.sample(bucket, key, counts);
    MemoTable::View::insert<kShared>(*bucket, key, results[i]);
  }
  counts.insertions += squares.size();
}

}  // namespace

Misses::Misses(Worker& worker, Worker::Frame& frame, Memo::Tag tag, int level,
               std::span<const Quad> squares, Id* results) {
  const std::size_t size = squares.size();
  auto* probes = frame.scratch<Probe>(size);
  auto* misses = frame.scratch<Miss>(size);
  aim_all(worker.memo().view(worker.memo().table_of(level), tag), squares, probes);

  const bool count_hits = ++worker.lookups / kBatchesInRun % kCountHitsOneIn == 0;
  const auto probe = worker.shared()
                         ? (count_hits ? probe_all<true, true> : probe_all<true, false>)
                         : (count_hits ? probe_all<false, true> : probe_all<false, false>);
  misses_ = {misses, probe(squares, probes, results, misses)};
  static_assert(sizeof(Probe) == sizeof(Quad));
  auto* distinct = static_cast<Quad*>(static_cast<void*>(probes));
  distinct_ = {distinct, merge_repeats(worker, squares.data(), probes, misses_, distinct)};
}

void remember(Worker& worker, Memo::Tag tag, int level, std::span<const Quad> squares,
              const Id* results) {
  const std::size_t table = worker.memo().table_of(level);
  const MemoTable::View view = worker.memo().view(table, tag);
  (worker.shared() ? insert<true> : insert<false>)(view, squares, results,
                                                   worker.unreported[table]);
  worker.work.squares += squares.size();
  if (worker.unreported[table].insertions >= kReportEvery) worker.report(table);
}

}  // namespace hashlife
