#include "engine/step/recursion.h"

#include <algorithm>
#include <cstring>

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
  Id* results = frame.ids(unknown.size());
  compute_all(worker, {unknown, results, batch.level, batch.pace});
  misses.answer(results, batch.results);
}

// Cuts a batch into chunks, and shares them among the threads if that pays.
void Recursion::compute_all(Worker& worker, const Batch& batch) {
  const std::size_t size = batch.squares.size();
  const bool share = size >= 2 * kLeastShare && crew_->size() > 1 &&
                     batch.level <= kHighestSharedLevel &&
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
    worker.base_cases += batch.squares.size();
  } else {
    compute_quads(worker, batch);
  }
  remember(worker, *memo_, tag_of(batch), crew_->forked(), batch.squares, batch.results);
  worker.computed += batch.squares.size();
  if (worker.unreported.insertions >= kReportEvery) report(worker);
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
    first_stage(worker, frame, batch, parts);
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

// The four corners of the nine are stored Quads, which link to their results once those are known.
// That leaves five to look up.
void Recursion::first_stage(Worker& worker, Worker::Frame& frame, const Batch& batch, Quad* parts) {
  const std::size_t count = batch.squares.size();
  Id* corners = frame.ids(4 * count);
  auto* unlinked = frame.scratch<std::uint16_t>(4 * count);
  const Cell<Quad>* cells = &store_->table<Quad>().cell(kEmpty);
  std::size_t unlinked_count = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const auto children = batch.squares[i].children();
    const auto nine = nine_windows(cells[children[0]].value, cells[children[1]].value,
                                   cells[children[2]].value, cells[children[3]].value);
    parts[5 * i] = nine[1];
    parts[5 * i + 1] = nine[3];
    parts[5 * i + 2] = nine[4];
    parts[5 * i + 3] = nine[5];
    parts[5 * i + 4] = nine[7];
#pragma GCC unroll 4
    for (std::size_t corner = 0; corner < 4; ++corner) {
      const Id link = cells[children[corner]].link.load(std::memory_order_acquire);
      corners[4 * i + corner] = link;
      unlinked[unlinked_count] = static_cast<std::uint16_t>(4 * i + corner);
      unlinked_count += link == kNoLink ? 1 : 0;
    }
  }
  const auto corner_cell = [&](std::size_t at) -> Cell<Quad>& {
    return store_->table<Quad>().cell(batch.squares[at / 4].children()[at % 4]);
  };
  for (std::size_t i = 0; i < unlinked_count; ++i) {
    parts[5 * count + i] = corner_cell(unlinked[i]).value;
    corners[unlinked[i]] = kEmpty;
  }

  Id* inner = frame.ids(5 * count + unlinked_count);
  solve(worker, {{parts, 5 * count + unlinked_count}, inner, batch.level - 1, Pace::kFullSpeed});

  for (std::size_t i = 0; i < unlinked_count; ++i) {
    corners[unlinked[i]] = inner[5 * count + i];
    corner_cell(unlinked[i]).link.store(inner[5 * count + i], std::memory_order_release);
  }
  for (std::size_t i = 0; i < count; ++i) {
    const auto [nw, ne, sw, se] =
        std::array{corners[4 * i], corners[4 * i + 1], corners[4 * i + 2], corners[4 * i + 3]};
    const auto [north, west, middle, east, south] = std::array{
        inner[5 * i], inner[5 * i + 1], inner[5 * i + 2], inner[5 * i + 3], inner[5 * i + 4]};
    parts[4 * i] = {nw, north, west, middle};
    parts[4 * i + 1] = {north, ne, middle, east};
    parts[4 * i + 2] = {west, middle, sw, south};
    parts[4 * i + 3] = {middle, east, south, se};
  }
}

void Recursion::report(Worker& worker) {
  store_->control().check();
  const Memo::Tally tally = std::exchange(worker.unreported, {});
  if (memo_->report(tally)) {
    crew_->pause(worker.seat(), [&](Spread spread) { memo_->review(spread); });
  }
}

}  // namespace hashlife
