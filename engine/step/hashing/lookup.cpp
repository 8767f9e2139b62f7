// Whether a square is known, or a repeat, is as good as random. So these loops advance their
// counters by arithmetic and do not branch, and each is kept small enough to stay in registers.
#include "engine/step/hashing/lookup.h"

#include <algorithm>
#include <cstring>

namespace hashlife {
namespace {

using Miss = Misses::Miss;

// Enough loads in flight to keep the memory busy. Other distances change the time by under 3%.
constexpr std::size_t kLookAhead = 24;

// Counting hits costs a third more, and a sample of the batches shows well enough what is in use.
constexpr unsigned kCountHitsOneIn = 4;

// Insertions between a worker's reports.
constexpr std::size_t kReportEvery = 512;

struct Probe {
  std::uint64_t hash;
  MemoTable::Bucket* bucket;
};

Probe aim(const MemoTable::View& memo, const Quad& square) {
  const std::uint64_t hash = MemoTable::Key::of(square).hash;
  MemoTable::Bucket* bucket = memo.bucket(hash);
  __builtin_prefetch(bucket);
  return {hash, bucket};
}

// Returns the end of the misses.
template <bool kShared, bool kCountHits>
Miss* probe_all(const MemoTable::View& shared_memo, std::span<const Quad> squares, Probe* probes,
                Id* results, Miss* misses) {
  const MemoTable::View memo = shared_memo;
  const auto probe = [&](std::size_t i) {
    const MemoTable::Key key{squares[i].words()[0], probes[i].hash};
    const bool hit = MemoTable::View::find<kShared, kCountHits>(*probes[i].bucket, key, results[i]);
    misses->position = static_cast<std::uint16_t>(i);
    misses += hit ? 0 : 1;
  };
  const std::size_t ahead = std::min(squares.size(), kLookAhead);
  for (std::size_t i = 0; i < ahead; ++i) probes[i] = aim(memo, squares[i]);
  std::size_t i = 0;
  for (; i < squares.size() - ahead; ++i) {
    probes[i + kLookAhead] = aim(memo, squares[i + kLookAhead]);
    probe(i);
  }
  for (; i < squares.size(); ++i) probe(i);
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
  // These buckets were read not long ago.
  constexpr std::size_t kAhead = 8;
  for (std::size_t i = 0; i < squares.size(); ++i) {
    if (i + kAhead < squares.size()) aim(memo, squares[i + kAhead]);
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
  const MemoTable::View view = worker.memo().view(worker.memo().table_of(level), tag);

  const bool count_hits = ++worker.lookups * 0x9e3779b1U <= ~0U / kCountHitsOneIn;
  const auto probe = worker.shared()
                         ? (count_hits ? probe_all<true, true> : probe_all<true, false>)
                         : (count_hits ? probe_all<false, true> : probe_all<false, false>);
  misses_ = {misses, probe(view, squares, probes, results, misses)};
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
