#include "engine/step/hashing/worker.h"

#include <cstring>

namespace hashlife {
namespace {

// Room for full batches at every level. Only the calling thread goes down the deepest trees.
std::size_t scratch_bytes(WorkerId id) { return std::size_t{id == 0 ? 512U : 48U} << 20; }

}  // namespace

Worker::Worker(Memo& memo, ThreadPool& pool, WorkerId id)
    : RootSet(memo.store()),
      memo_(&memo),
      pool_(&pool),
      id_(id),
      ids_(store().budget(), scratch_bytes(id) / 4),
      scratch_(store().budget(), scratch_bytes(id)),
      own_size_(store().budget()) {
  own_size_.set(sizeof(Worker));
}

void Worker::start_jump(std::uint64_t most_squares) {
  earlier_squares_ += std::exchange(work, {}).squares;
  most_squares_ = most_squares;
  for (auto& samples : samples_) samples.clear();
}

// Samples thin out as the job grows, so there are never many.
[[gnu::noinline]] void Worker::take_sample(Among among, std::span<const Quad> squares, int level) {
  constexpr std::uint64_t kLeastGap = 2048;
  constexpr std::uint64_t kSamplesPerDoubling = 64;
  const std::uint64_t gap = std::max(kLeastGap, squares_ever() / kSamplesPerDoubling);
  next_sample_[among] = squares_ever() + gap;
  samples_[among].push_back({squares[lookups % squares.size()], level, gap});
}

void Worker::report(std::size_t table) {
  store().control().check();
  if (work.squares > most_squares_) throw Overrun();
  if (memo_->report(table, std::exchange(unreported[table], {}))) {
    pause([&](ParallelFor parallel_for) { memo_->review(table, parallel_for); });
  }
}

void Worker::grow(Stack& stack, std::size_t bytes) {
  constexpr std::size_t kLeastStep = std::size_t{16} << 10;
  pause([&](ParallelFor /*parallel_for*/) { stack.region.resize(bytes + bytes / 4 + kLeastStep); });
}

void Worker::return_free_slots() {
  store().table<Quad>().take_back(free_quads_);
  store().table<Leaf>().take_back(free_leaves_);
}

void Worker::keep_needed(Marker& marker) const {
  for (const Id id : std::span(ids_.region.as<Id>(), ids_.top / sizeof(Id))) marker.keep(id);
}

void Worker::forget_dead(const Marker& marker, ParallelFor /*parallel_for*/) {
  for (auto& samples : samples_) {
    std::erase_if(samples, [&](const Sample& sample) {
      return !std::ranges::all_of(sample.square.children(),
                                  [&](Id child) { return marker.kept(child); });
    });
  }
  // Later frames take this room without clearing it, so it must hold no dead id.
  std::memset(ids_.at_top(), 0, ids_.region.size() - ids_.top);
  // A deep jump leaves large stacks, which an idle worker can give back.
  if (ids_.top != 0 || scratch_.top != 0) return;
  ids_.region.resize(0);
  scratch_.region.resize(0);
}

}  // namespace hashlife
