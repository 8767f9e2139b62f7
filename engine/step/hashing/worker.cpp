#include "engine/step/hashing/worker.h"

#include <cstring>

namespace hashlife {
namespace {

// Room for full batches at every level. Only the first id goes down the deepest trees.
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

void Worker::report(std::size_t table) {
  store().control().check();
  if (work.squares > most_squares) throw Overrun();
  if (memo_->report(table, std::exchange(unreported[table], {}))) {
    pool_->pause(id_, [&](ParallelFor parallel_for) { memo_->review(table, parallel_for); });
  }
}

void Worker::grow(Stack& stack, std::size_t bytes) {
  constexpr std::size_t kLeastStep = std::size_t{16} << 10;
  pool_->pause(id_, [&](ParallelFor /*parallel_for*/) {
    stack.region.resize(bytes + bytes / 4 + kLeastStep);
  });
}

void Worker::return_free_slots() {
  store().table<Quad>().take_back(free_quads_);
  store().table<Leaf>().take_back(free_leaves_);
}

void Worker::keep_needed(Marker& marker) const {
  for (const Id id : std::span(ids_.region.as<Id>(), ids_.top / sizeof(Id))) marker.keep(id);
}

void Worker::forget_dead(const Marker& /*marker*/, ParallelFor /*parallel_for*/) {
  std::memset(ids_.at_top(), 0, ids_.region.size() - ids_.top);
  // A deep jump leaves large stacks, which an idle worker can give back.
  if (ids_.top != 0 || scratch_.top != 0) return;
  ids_.region.resize(0);
  scratch_.region.resize(0);
}

}  // namespace hashlife
