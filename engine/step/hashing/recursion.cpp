#include "engine/step/hashing/recursion.h"

#include <algorithm>
#include <cstring>

#include "engine/step/hashing/first_stage.h"
#include "engine/step/hashing/lookup.h"
#include "engine/step/hashing/tags.h"
#include "engine/step/streams/layers.h"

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

std::span<Quad> as_quads(Id* ids, std::size_t count) {
  return {static_cast<Quad*>(static_cast<void*>(ids)), count};
}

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

Step::Step(const Kernel& kernel, const BigInt& generations, Lean lean, AxisSet streams,
           Memo::Tag tag)
    : base_level_(kernel.level()),
      base_log2_(kernel.generations_log2()),
      less_one_(generations - 1),
      lean_(lean),
      streams_(streams),
      tag_(tag),
      full_speed_level_(base_level_ - 1) {
  if (base_generations() < 1 << base_log2_) return;
  ++full_speed_level_;
  while (has_first_stage(full_speed_level_ + 1)) ++full_speed_level_;
}

BigInt Step::inset() const { return ((less_one_ >> base_log2_) + 1) << (base_level_ - 2); }

Recursion::Recursion(Store& store, Memo& memo, ThreadPool& pool)
    : store_(&store), memo_(&memo), pool_(&pool) {
  workers_.emplace_back(memo, pool, 0);
}

Id Recursion::result(const Kernel& kernel, const Step& step, const Quad& square, int level,
                     std::uint64_t most_squares) {
  most_squares_ = most_squares;
  for (Worker& worker : workers_) worker.most_squares = worker.work.squares + most_squares;
  kernel_ = &kernel;
  step_ = &step;
  const bool layered = step.streams().any() && level > Layers::kLowestSquare;
  layered_below_ = layered ? std::min(level, Lanes::kHighestLevel + 1) : 0;
  Worker::Frame frame(workers_.front());
  Id* result = frame.ids(1);
  const Pace pace = level <= step.full_speed_level() ? Pace::kFullSpeed : Pace::kStep;
  store_->with_stack_for(level, [&] {
    solve(workers_.front(), {std::span(&square, 1), result, level, pace, false});
  });
  return *result;
}

Work Recursion::work() const {
  Work total;
  for (const Worker& worker : workers_) total = total + worker.work;
  return total;
}

Memo::Tag Recursion::tag_of(const Batch& batch) const {
  if (batch.pace == Pace::kStep) return step_->tag() + (batch.layered ? 1 : 0);
  return batch.layered ? tags::kLayeredFullSpeed : tags::kFullSpeed;
}

// Answers from the memo what it can, and computes each other square once.
void Recursion::solve(Worker& worker, const Batch& batch) {
  Worker::Frame frame(worker);
  const Misses misses(worker, frame, tag_of(batch), batch.level, batch.squares, batch.results);
  const auto unknown = misses.distinct();
  if (unknown.empty()) return;
  const Batch missed{unknown, frame.ids(unknown.size()), batch.level, batch.pace, batch.layered};
  if (unknown.size() > kChunk || worth_sharing(worker, missed)) {
    compute_in_chunks(worker, missed);
  } else {
    compute(worker, missed);
  }
  misses.answer(missed.results, batch.results);
}

bool Recursion::worth_sharing(const Worker& worker, const Batch& batch) const {
  return batch.squares.size() >= 2 * kLeastShare && pool_->has_help() &&
         batch.level <= kHighestSharedLevel &&
         (pool_->forked() || worker.work.squares >= kWorthThreads);
}

// On all threads, if that pays.
[[gnu::noinline]] void Recursion::compute_in_chunks(Worker& worker, const Batch& batch) {
  const std::size_t size = batch.squares.size();
  const std::size_t chunks = std::max<std::size_t>((size + kChunk - 1) / kChunk, 2);
  const auto compute_chunk = [&](std::size_t chunk, WorkerId id) {
    const std::size_t begin = size * chunk / chunks;
    const std::size_t end = size * (chunk + 1) / chunks;
    compute(workers_[id], {batch.squares.subspan(begin, end - begin), batch.results + begin,
                           batch.level, batch.pace, batch.layered});
  };
  if (worth_sharing(worker, batch)) {
    while (workers_.size() < pool_->size()) {
      workers_.emplace_back(*memo_, *pool_, workers_.size()).most_squares = most_squares_;
    }
    pool_->fork(worker.id(), chunks, compute_chunk);
  } else {
    for (std::size_t chunk = 0; chunk < chunks; ++chunk) compute_chunk(chunk, worker.id());
  }
}

// The one place where results enter the memo, so an abandoned jump leaves no wrong one behind.
void Recursion::compute(Worker& worker, const Batch& batch) {
  worker.poll();
  if (batch.level == kernel_->level()) {
    compute_leaves(worker, batch);
  } else if (batch.layered) {
    compute_layered(worker, batch);
  } else if (batch.level == layered_below_) {
    compute_through_layers(worker, batch);
  } else {
    compute_quads(worker, batch);
  }
  remember(worker, tag_of(batch), batch.level, batch.squares, batch.results);
  if (worker.work.squares >= worker.next_sample) sample(worker, batch);
}

[[gnu::noinline]] void Recursion::compute_leaves(Worker& worker, const Batch& batch) {
  const int generations =
      batch.pace == Pace::kFullSpeed ? 1 << kernel_->generations_log2() : step_->base_generations();
  const std::size_t leaves_each = kernel_->leaves_in_middle();
  const std::size_t most = leaves_each == 1 ? kMaxBatch : kMaxBatch / leaves_each;
  for (std::size_t done = 0; done < batch.squares.size(); done += most) {
    const auto squares = batch.squares.subspan(done, std::min(most, batch.squares.size() - done));
    Worker::Frame frame(worker);
    const auto room_for = [&](std::size_t count) {
      return count == squares.size() ? batch.results + done : frame.ids(count);
    };
    std::size_t count = squares.size() * leaves_each;
    Leaf* middles = frame.scratch<Leaf>(count);
    kernel_->advance_squares(*store_, squares, generations, middles);
    Id* ids = room_for(count);
    worker.intern<Leaf>({middles, count}, ids);
    // A wide range makes the middle more than a leaf.
    while (count > squares.size()) {
      count /= 4;
      const std::span<const Quad> quads = as_quads(ids, count);
      worker.intern<Quad>(quads, ids = room_for(count));
    }
  }
  worker.work.base_cases += batch.squares.size();
  worker.work.squares += (kernel_->base_cost() - 1) * batch.squares.size();
}

void Recursion::compute_quads(Worker& worker, const Batch& batch) {
  const std::size_t count = batch.squares.size();
  const int below = batch.level - 1;
  Worker::Frame frame(worker);
  Quad* parts = frame.scratch<Quad>(9 * count);

  // 1. Nine overlapping squares, and from their results four.
  if (batch.pace == Pace::kFullSpeed || step_->has_first_stage(batch.level)) {
    FirstStage nine(worker, frame, batch.squares, parts, !batch.layered);
    solve(worker, {nine.unsolved(), nine.results(), below, Pace::kFullSpeed, batch.layered});
    nine.regroup();
  } else {
    four_of_nine(*store_, batch.squares, step_->lean(), parts);
  }

  // 2. The results of the four.
  const Pace pace = below <= step_->full_speed_level() ? Pace::kFullSpeed : batch.pace;
  Id* fours = frame.ids(4 * count);
  solve(worker, {{parts, 4 * count}, fours, below, pace, batch.layered});

  // 3. Joined into one.
  const std::span<Quad> joined = as_quads(fours, count);
  if (batch.layered) Layers(worker).gather(joined, frame);
  worker.intern<Quad>(joined, batch.results);
}

// The way into StreamLife and out again.
[[gnu::noinline]] void Recursion::compute_through_layers(Worker& worker, Batch batch) {
  batch.layered = true;
  compute_quads(worker, batch);
  for (Id& result : std::span(batch.results, batch.squares.size())) {
    result = Layers(worker).flattened(result, batch.level - 1);
  }
}

[[gnu::noinline]] void Recursion::compute_layered(Worker& worker, const Batch& batch) {
  const std::size_t count = batch.squares.size();
  const bool full_speed = batch.pace == Pace::kFullSpeed;
  worker.work.layered += count;
  Layers layers(worker);
  Worker::Frame frame(worker);

  // 1. Layers whose lanes do not meet are stepped apart.
  auto* order = frame.scratch<std::size_t>(count);
  Quad* parts = frame.scratch<Quad>(2 * count);
  std::size_t apart = 0;
  for (std::size_t i = 0, together = count; i < count; ++i) {
    const auto two = full_speed ? layers.of(batch.squares[i]) : std::nullopt;
    if (two && never_meet(worker, *kernel_, step_->streams(), *two, batch.level)) {
      std::ranges::copy(*two, parts + 2 * apart);
      order[apart++] = i;
      worker.work.parted += two->front().empty() || two->back().empty() ? 0 : 1;
    } else {
      order[--together] = i;
    }
  }
  Id* results = frame.ids(2 * count);
  solve(worker, {{parts, 2 * apart}, results, batch.level, batch.pace, false});
  for (std::size_t i = 0; i < apart; ++i) {
    batch.results[order[i]] = layers.pair(results[2 * i], results[2 * i + 1]);
  }

  // 2. The other squares go on as usual, and the lowest have their results sorted into layers.
  const std::span<Quad> rest(parts, count - apart);
  for (std::size_t i = 0; i < rest.size(); ++i) rest[i] = batch.squares[order[apart + i]];
  layers.open_children(rest, batch.level, frame);
  const bool lowest = batch.level == Layers::kLowestSquare;
  compute_quads(worker, {rest, results, batch.level, batch.pace, !lowest});
  for (std::size_t i = 0; i < rest.size(); ++i) {
    batch.results[order[apart + i]] =
        lowest && full_speed ? layers.sorted(results[i], rest[i], *kernel_, step_->streams())
                             : results[i];
  }
}

// Now and then, and ever more seldom, a square stands for all since the last.
[[gnu::noinline]] void Recursion::sample(Worker& worker, const Batch& batch) {
  constexpr std::uint64_t kLeastGap = 2048;
  constexpr std::uint64_t kSamplesPerDoubling = 64;
  // Lanes cost several times as much as other squares, and a vain look at them must stay cheap.
  constexpr std::uint64_t kGapPerVainSquare = 300;
  const std::uint64_t before = worker.work.squares;
  const std::uint64_t gap = std::max(kLeastGap, before / kSamplesPerDoubling);
  worker.next_sample = before + gap;
  if (!kernel_->bitwise() || batch.layered || batch.level > Lanes::kHighestLevel) return;
  const Quad& square = batch.squares[worker.lookups % batch.squares.size()];
  bool in_vain = true;
  for (std::size_t axis = 0; axis < kAxes.size(); ++axis) {
    if (!Lanes(worker, *kernel_, axis).two_way(square, batch.level)) continue;
    worker.work.passing[axis] += gap;
    in_vain = false;
  }
  const std::uint64_t wasted = in_vain ? worker.work.squares - before : 0;
  worker.next_sample = before + std::max(gap, kGapPerVainSquare * wasted);
}

}  // namespace hashlife
