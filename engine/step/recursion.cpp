#include "engine/step/recursion.h"

#include <algorithm>
#include <cstring>

#include "engine/step/lookup.h"

namespace hashlife {
namespace {

long tune(const char* name, long value) { const char* text = getenv(name); return text ? atol(text) : value; }

// The squares that one call computes. More would overflow the first-level cache.
const std::size_t kChunk = tune("CHUNK", 128);

// Smaller pieces of a batch overlap too much with each other to be worth a thread.
const std::size_t kLeastShare = tune("SHARE", 32);

// Threads start only once a job has computed this many squares, some two milliseconds' worth.
constexpr std::uint64_t kWorthThreads = 16384;

// Keeps the stacks of other threads, which may be small, to this depth.
constexpr int kHighestSharedLevel = 1024;

// Insertions between a worker's reports to the memo and looks at the clock.
constexpr std::size_t kReportEvery = 512;

const bool kCountHits = tune("HITS", 1);

}  // namespace

Step::Step(const BigInt& generations, Lean lean, Memo::Tag tag)
    : less_one_(generations - 1), lean_(lean), tag_(tag) {
  if (base_generations() < 1 << Kernel::kGenerationsLog2) return;
  ++full_speed_level_;
  while (has_first_stage(full_speed_level_ + 1)) ++full_speed_level_;
}

BigInt Step::inset() const {
  return ((less_one_ >> Kernel::kGenerationsLog2) + 1) << (Kernel::kLevel - 2);
}

Recursion::Recursion(Store& store, Memo& memo, Crew& crew)
    : store_(&store), memo_(&memo), crew_(&crew) {
  workers_.emplace_back(store, crew, 0);
}

Id Recursion::result(const Kernel& kernel, const Step& step, const Quad& square, int level) {
  kernel_ = &kernel;
  step_ = &step;
  Worker::Frame frame(workers_.front());
  Id* result = frame.ids(1);
  solve(workers_.front(), {std::span(&square, 1), result, level, Pace::kStep});
  return *result;
}

std::uint64_t Recursion::computed() const {
  std::uint64_t total = 0;
  for (const Worker& worker : workers_) total += worker.computed;
  return total;
}

Memo::View Recursion::memo_for(const Batch& batch) const {
  return memo_->view(batch.pace == Pace::kFullSpeed ? Step::kFullSpeedTag : step_->tag());
}

// Answers from the memo what it can, and computes each other square once.
void Recursion::solve(Worker& worker, Batch batch) {
  if (batch.level <= step_->full_speed_level()) batch.pace = Pace::kFullSpeed;
  Worker::Frame frame(worker);
  Misses misses(frame, batch.squares.size());
  if (crew_->forked()) {
    misses.look_up<true>(memo_for(batch), batch.squares, batch.results, kCountHits);
  } else {
    misses.look_up<false>(memo_for(batch), batch.squares, batch.results, kCountHits);
  }
  if (misses.count() == 0) return;
  const auto unknown = misses.distinct(worker, batch.squares);
  Id* results = frame.ids(unknown.size());
  compute_all(worker, {unknown, results, batch.level, batch.pace});
  misses.answer(results, batch.results);
}

// Cuts a batch into chunks, and shares them among the threads if that pays.
void Recursion::compute_all(Worker& worker, const Batch& batch) {
  const std::size_t size = batch.squares.size();
  const bool share = size >= 2 * kLeastShare && crew_->size() > 1 && batch.level <= kHighestSharedLevel &&
                     (crew_->forked() || worker.computed >= kWorthThreads);
  if (size <= kChunk && !share) return compute(worker, batch);

  const std::size_t chunks = std::max<std::size_t>((size + kChunk - 1) / kChunk, 2);
  const auto compute_chunk = [&](std::size_t chunk, Crew::Seat seat) {
    const std::size_t begin = size * chunk / chunks;
    const std::size_t end = size * (chunk + 1) / chunks;
    compute(workers_[seat], {batch.squares.subspan(begin, end - begin), batch.results + begin,
                             batch.level, batch.pace});
  };
  if (share) {
    while (workers_.size() < crew_->size()) workers_.emplace_back(*store_, *crew_, workers_.size());
    crew_->fork(worker.seat(), chunks, compute_chunk);
  } else {
    for (std::size_t chunk = 0; chunk < chunks; ++chunk) compute_chunk(chunk, worker.seat());
  }
}

// The one place where results enter the memo, so an abandoned jump leaves no wrong one behind.
void Recursion::compute(Worker& worker, const Batch& batch) {
  crew_->poll(worker.seat());
  if (batch.level == Kernel::kLevel) {
    compute_leaves(worker, batch);
  } else {
    compute_quads(worker, batch);
  }
  if (crew_->forked()) {
    remember<true>(memo_for(batch), batch.squares, batch.results);
  } else {
    remember<false>(memo_for(batch), batch.squares, batch.results);
  }
  worker.unreported += batch.squares.size();
  if (worker.unreported >= kReportEvery) report(worker);
}

void Recursion::compute_leaves(Worker& worker, const Batch& batch) {
  for (const Quad& square : batch.squares) {
    for (const Id child : square.children()) __builtin_prefetch(&store_->leaf(child));
  }
  Worker::Frame frame(worker);
  Leaf* middles = frame.scratch<Leaf>(batch.squares.size());
  const int generations =
      batch.pace == Pace::kFullSpeed ? 1 << Kernel::kGenerationsLog2 : step_->base_generations();
  kernel_->advance_squares(store_->table<Leaf>(), batch.squares, generations, middles);
  worker.intern<Leaf>({middles, batch.squares.size()}, batch.results);
}

void Recursion::compute_quads(Worker& worker, const Batch& batch) {
  for (const Quad& square : batch.squares) {
    for (const Id child : square.children()) __builtin_prefetch(&store_->quad(child));
  }
  const std::size_t count = batch.squares.size();
  const int below = batch.level - 1;
  Worker::Frame frame(worker);
  Quad* parts = frame.scratch<Quad>(9 * count);

  // 1. Nine overlapping squares, and from them four.
  if (batch.pace == Pace::kFullSpeed || step_->has_first_stage(batch.level)) {
    for (std::size_t i = 0; i < count; ++i) {
      std::ranges::copy(store_->windows(batch.squares[i]), parts + 9 * i);
    }
    Id* nines = frame.ids(9 * count);
    solve(worker, {{parts, 9 * count}, nines, below, Pace::kFullSpeed});
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t group = 0; group < 4; ++group) {
        const Id* first = nines + 9 * i + kGroupOfNine[group];
        parts[4 * i + group] = {first[0], first[1], first[3], first[4]};
      }
    }
  } else {
    const std::size_t first = step_->lean() == Step::Lean::kNorthWest ? 0 : kGroupOfNine[3];
    for (std::size_t i = 0; i < count; ++i) {
      const auto nine = store_->windows(batch.squares[i]);
      for (std::size_t member = 0; member < 4; ++member) {
        parts[4 * i + member] = nine[first + kGroupOfNine[member]];
      }
    }
  }

  // 2. The results of the four.
  Id* fours = frame.ids(4 * count);
  solve(worker, {{parts, 4 * count}, fours, below, batch.pace});

  // 3. Joined into one.
  std::memcpy(parts, fours, count * sizeof(Quad));
  worker.intern<Quad>({parts, count}, batch.results);
}

void Recursion::report(Worker& worker) {
  store_->control().check();
  const std::size_t count = std::exchange(worker.unreported, 0);
  worker.computed += count;
  if (memo_->note_insertions(count)) {
    crew_->pause(worker.seat(), [&](Spread spread) { memo_->review(spread); });
  }
}

}  // namespace hashlife
