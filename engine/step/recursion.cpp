#include "engine/step/recursion.h"

#include <algorithm>
#include <cstring>

#include "engine/step/first_stage.h"
#include "engine/step/lookup.h"

namespace hashlife {
namespace {

// The squares that one call computes. More would overflow the first-level cache.
constexpr std::size_t kChunk = 128;
static_assert(kChunk <= kMaxBatch);

// Smaller pieces of a batch overlap too much with each other to be worth a thread.
constexpr std::size_t kLeastShare = 32;

// Threads start only once a job has computed this many squares, some two milliseconds' worth.
constexpr std::uint64_t kWorthThreads = 16384;

// Keeps the stacks of other threads, which may be small, to this depth.
constexpr int kHighestSharedLevel = 1024;

// Insertions between a worker's reports to the memo and looks at the clock.
constexpr std::size_t kReportEvery = 512;

// Out of line, as is all else that does not recurse: the deepest tree must fit the stack.
[[gnu::noinline]] void four_of_nine(const Store& store, std::span<const Quad> squares,
                                    Step::Lean lean, Quad* fours) {
  for (const Quad& square : squares) {
    for (const Id child : square.children()) __builtin_prefetch(&store.quad(child));
  }
  const int first = lean == Step::Lean::kNorthWest ? 0 : kGroupOfNine[3];
  for (const Quad& square : squares) {
    const auto nine = store.windows(square);
    for (const int member : kGroupOfNine) *fours++ = nine[first + member];
  }
}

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

Recursion::Work Recursion::work() const {
  Work total;
  for (const Worker& worker : workers_) {
    total.squares += worker.computed;
    total.base_cases += worker.base_cases;
  }
  return total;
}

Memo::Tag Recursion::tag_of(const Batch& batch) const {
  return batch.pace == Pace::kFullSpeed ? Step::kFullSpeedTag : step_->tag();
}

// Answers from the memo what it can, and computes each other square once.
void Recursion::solve(Worker& worker, Batch batch) {
  if (batch.level <= step_->full_speed_level()) batch.pace = Pace::kFullSpeed;
  Worker::Frame frame(worker);
  const Misses misses(worker, frame, *memo_, tag_of(batch), crew_->forked(), batch.squares,
                      batch.results);
  const auto unknown = misses.distinct();
  if (unknown.empty()) return;
  const Batch missed{unknown, frame.ids(unknown.size()), batch.level, batch.pace};
  if (unknown.size() > kChunk || worth_sharing(worker, missed)) {
    compute_in_chunks(worker, missed);
  } else {
    compute(worker, missed);
  }
  misses.answer(missed.results, batch.results);
}

bool Recursion::worth_sharing(const Worker& worker, const Batch& batch) const {
  return batch.squares.size() >= 2 * kLeastShare && crew_->size() > 1 &&
         batch.level <= kHighestSharedLevel &&
         (crew_->forked() || worker.computed >= kWorthThreads);
}

// On all threads, if that pays.
[[gnu::noinline]] void Recursion::compute_in_chunks(Worker& worker, const Batch& batch) {
  const std::size_t size = batch.squares.size();
  const std::size_t chunks = std::max<std::size_t>((size + kChunk - 1) / kChunk, 2);
  const auto compute_chunk = [&](std::size_t chunk, Crew::Seat seat) {
    const std::size_t begin = size * chunk / chunks;
    const std::size_t end = size * (chunk + 1) / chunks;
    compute(workers_[seat], {batch.squares.subspan(begin, end - begin), batch.results + begin,
                             batch.level, batch.pace});
  };
  if (worth_sharing(worker, batch)) {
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
    worker.base_cases += batch.squares.size();
  } else {
    compute_quads(worker, batch);
  }
  remember(worker, *memo_, tag_of(batch), crew_->forked(), batch.squares, batch.results);
  worker.computed += batch.squares.size();
  if (worker.unreported.insertions >= kReportEvery) report(worker);
}

[[gnu::noinline]] void Recursion::compute_leaves(Worker& worker, const Batch& batch) {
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
  const std::size_t count = batch.squares.size();
  const int below = batch.level - 1;
  Worker::Frame frame(worker);
  Quad* parts = frame.scratch<Quad>(9 * count);

  // 1. Nine overlapping squares, and from their results four.
  if (batch.pace == Pace::kFullSpeed || step_->has_first_stage(batch.level)) {
    FirstStage nine(worker, frame, batch.squares, parts);
    solve(worker, {nine.unsolved(), nine.results(), below, Pace::kFullSpeed});
    nine.regroup();
  } else {
    four_of_nine(*store_, batch.squares, step_->lean(), parts);
  }

  // 2. The results of the four.
  Id* fours = frame.ids(4 * count);
  solve(worker, {{parts, 4 * count}, fours, below, batch.pace});

  // 3. Joined into one.
  std::memcpy(parts, fours, count * sizeof(Quad));
  worker.intern<Quad>({parts, count}, batch.results);
}

[[gnu::noinline]] void Recursion::report(Worker& worker) {
  store_->control().check();
  const Memo::Tally tally = std::exchange(worker.unreported, {});
  if (memo_->report(tally)) {
    crew_->pause(worker.seat(), [&](Spread spread) { memo_->review(spread); });
  }
}

}  // namespace hashlife
