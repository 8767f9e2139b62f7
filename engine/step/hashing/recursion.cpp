#include "engine/step/hashing/recursion.h"

#include <algorithm>

#include "engine/step/hashing/first_stage.h"
#include "engine/step/hashing/lookup.h"

namespace hashlife {
namespace {

// The most squares that one call computes. More would overflow the first-level cache.
constexpr std::size_t kChunk = 128;
static_assert(kChunk <= kMaxBatch);
// Pieces of a batch that are smaller than this repeat too much of each other's work to be worth a
// thread.
constexpr std::size_t kLeastShare = 32;
// A square this many levels above the base case is a long job even in a small piece. While threads
// stand idle, such squares are dealt out in pieces that are smaller the more threads there are,
// down to the second size.
constexpr int kLevelsForSmallShares = 4;
constexpr std::size_t kLeastSmallShare = 2;
// Threads start only once a job has computed this many squares, some two milliseconds' worth.
constexpr std::uint64_t kWorthThreads = 16384;
// Only the calling thread gets a deep stack, so other threads take no squares above this level.
constexpr int kHighestSharedLevel = 1024;

std::span<Quad> as_quads(Id* ids, std::size_t count) {
  return {static_cast<Quad*>(static_cast<void*>(ids)), count};
}

// What stage 2 gets where stage 1 is left out: the four overlapping squares in one corner.
// Whatever does not recurse is kept out of line, so that each level takes little of the stack.
[[gnu::noinline]] void four_of_nine(const Store& store, std::span<const Quad> squares, Lean lean,
                                    Quad* fours) {
  store.prefetch_children(squares);
  const int first = lean == Lean::kNorthWest ? 0 : kGroupOfNine[3];
  for (const Quad& square : squares) {
    const auto nine = store.windows(square);
    for (const int member : kGroupOfNine) *fours++ = nine[first + member];
  }
}

template <typename T>
void intern_in_batches(Worker& worker, std::span<const T> values, Id* ids) {
  for (std::size_t done = 0; done < values.size(); done += kMaxBatch)
    worker.intern(values.subspan(done, std::min<std::size_t>(kMaxBatch, values.size() - done)),
                  ids + done);
}

}  // namespace

Recursion::Recursion(Memo& memo, ThreadPool& pool) : memo_(&memo), pool_(&pool) {
  workers_.emplace_back(memo, pool, 0);
}

std::optional<Id> Recursion::result(const Kernel& kernel, const Step& step, const Quad& square,
                                    std::uint64_t most_squares) {
  start_jump(kernel, most_squares);
  Worker::Frame frame(workers_.front());
  Id* result = frame.ids(1);
  try {
    memo_->store().with_stack_for(step.level, [&] {
      solve(workers_.front(), step, {&square, 1}, result);
    });
  } catch (const Worker::Overrun&) {
    return std::nullopt;
  }
  return *result;
}

void Recursion::start_jump(const Kernel& kernel, std::uint64_t most_squares) {
  kernel_ = &kernel;
  for (Worker& worker : workers_) worker.start_jump(most_squares);
}

void Recursion::solve(Worker& worker, const Step& step, std::span<const Quad> squares,
                      Id* results) {
  Worker::Frame frame(worker);
  const Misses misses(worker, frame, step.tag, step.level, squares, results);
  const std::span<const Quad> unknown = misses.distinct();
  if (unknown.empty()) return;
  Id* computed = frame.ids(unknown.size());
  const std::size_t shares = shares_for(worker, step, unknown.size());
  if (unknown.size() > kChunk || shares > 1) {
    compute_in_chunks(worker, step, unknown, shares, computed);
  } else {
    compute(worker, step, unknown, computed);
  }
  misses.answer(computed, results);
}

// This is the one place where results enter the memo, so a jump that is given up leaves no wrong
// one behind.
void Recursion::compute(Worker& worker, const Step& step, std::span<const Quad> squares,
                        Id* results) {
  worker.poll();
  if (step.variant != nullptr) {
    step.variant->compute(worker, step, squares, results);
  } else if (step.second == nullptr) {
    compute_base_cases(worker, step, squares, results);
  } else {
    Worker::Frame frame(worker);
    // 3. Join the four results into one square.
    worker.intern<Quad>(both_stages(worker, frame, step, squares), results);
  }
  remember(worker, step.tag, step.level, squares, results);
  if (step.variant != nullptr) return;
  worker.offer_sample(Worker::kAllSquares, squares, step.level);
  if (step.level >= kLargeLevel) worker.offer_sample(Worker::kLargeSquares, squares, step.level);
}

std::span<Quad> Recursion::both_stages(Worker& worker, Worker::Frame& frame, const Step& step,
                                       std::span<const Quad> squares) {
  Quad* parts = frame.scratch<Quad>(9 * squares.size());
  // 1. Step the nine overlapping squares, and group their results into four.
  if (step.first != nullptr) {
    FirstStage nine(worker, frame, squares, parts, step.first->linked);
    solve(worker, *step.first, nine.unsolved(), nine.results());
    nine.regroup();
  } else {
    four_of_nine(worker.store(), squares, step.lean, parts);
  }
  // 2. Step those four.
  Id* fours = frame.ids(4 * squares.size());
  solve(worker, *step.second, {parts, 4 * squares.size()}, fours);
  return as_quads(fours, squares.size());
}

[[gnu::noinline]] void Recursion::compute_base_cases(Worker& worker, const Step& step,
                                                     std::span<const Quad> squares, Id* results) {
  const std::size_t leaves_each = kernel_->leaves_in_middle();
  const std::size_t most =
      leaves_each == 1 ? kMaxBatch : std::max<std::size_t>(kMaxBatch / leaves_each, 1);
  for (std::size_t done = 0; done < squares.size(); done += most) {
    const auto some = squares.subspan(done, std::min(most, squares.size() - done));
    Worker::Frame frame(worker);
    const auto room_for = [&](std::size_t count) {
      return count == some.size() ? results + done : frame.ids(count);
    };
    std::size_t count = some.size() * leaves_each;
    Leaf* middles = frame.scratch<Leaf>(count);
    kernel_->advance_squares(worker.store(), some, step.generations, middles);
    Id* ids = room_for(count);
    intern_in_batches<Leaf>(worker, {middles, count}, ids);
    // A wide range makes the middle more than a leaf.
    while (count > some.size()) {
      count /= 4;
      const std::span<const Quad> quads = as_quads(ids, count);
      intern_in_batches(worker, quads, ids = room_for(count));
    }
  }
  worker.work.base_cases += squares.size();
  worker.work.squares += (kernel_->base_cost() - 1) * squares.size();
}

// How many threads could usefully share a batch.
std::size_t Recursion::shares_for(const Worker& worker, const Step& step, std::size_t count) const {
  if (count < 2 * kLeastSmallShare || !pool_->has_idle_cores() ||
      step.level > kHighestSharedLevel ||
      (!pool_->forked() && worker.squares_ever() < kWorthThreads))
    return 1;

  const bool small =
      step.level >= kernel_->level() + kLevelsForSmallShares && pool_->has_idle_threads();
  return std::min(
      count / (small ? std::max(2 * kLeastShare / pool_->size(), kLeastSmallShare) : kLeastShare),
      pool_->size());
}

// The chunks go to all threads if that pays, and otherwise one after the other.
[[gnu::noinline]] void Recursion::compute_in_chunks(Worker& worker, const Step& step,
                                                    std::span<const Quad> squares,
                                                    std::size_t shares, Id* results) {
  const std::size_t chunks = std::max((squares.size() + kChunk - 1) / kChunk, shares);
  const auto compute_chunk = [&](std::size_t chunk, WorkerId id) {
    const std::size_t begin = squares.size() * chunk / chunks;
    const std::size_t end = squares.size() * (chunk + 1) / chunks;
    compute(workers_[id], step, squares.subspan(begin, end - begin), results + begin);
  };
  if (shares > 1) {
    while (workers_.size() < pool_->size())
      workers_.emplace_back(*memo_, *pool_, workers_.size()).start_jump(worker.most_squares());
    pool_->fork(worker.id(), chunks, compute_chunk);
  } else {
    for (std::size_t chunk = 0; chunk < chunks; ++chunk) compute_chunk(chunk, worker.id());
  }
}

}  // namespace hashlife
