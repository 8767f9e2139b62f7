// When the store's tables grow, and how it collects.
#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/prefetch.h"
#include "engine/tree/store.h"

namespace hashlife {
namespace {

// The tables grow freely up to this share of the budget, and leave the rest to the memo. Only
// squares that are needed take them further.
constexpr double kShareOfBudget = 0.4;

// Of the slots that a collection could free, this much goes to what the memo would like to keep.
constexpr double kUsefulFill = 0.6;

// If the squares that are needed fill more of a table than this, it grows past its share.
constexpr double kCrowdedFill = 0.5;

// Above this a table would be collected over and over for a few slots.
constexpr double kHopelessFill = 0.9;

std::size_t part(double share, std::size_t whole) {
  return static_cast<std::size_t>(share * static_cast<double>(whole));
}

}  // namespace

Marker::Marker(Store& store) : store_(&store), stop_check_(store.control()) {}

void Marker::keep(Id id) {
  for (;;) {
    if ((id & kLeafFlag) != 0) {
      store_->leaves_.mark(id);
    } else if (store_->quads_.mark(id)) {
      stop_check_.poll();
      for (const Id child : store_->quad(id).children()) {
        if (kept(child)) continue;
        if ((child & kLeafFlag) == 0) prefetch(&store_->quad(child));
        unvisited_.push_back(child);
      }
    }
    if (unvisited_.empty()) return;
    id = unvisited_.back();
    unvisited_.pop_back();
  }
}

bool Marker::kept(Id id) const {
  return (id & kLeafFlag) != 0 ? store_->leaves_.marked(id) : store_->quads_.marked(id);
}

bool Marker::has_room() const {
  return store_->quads_.marked_count() < most_quads_ &&
         store_->leaves_.marked_count() < most_leaves_;
}

void Store::gather_free_slots() {
  quads_.take_back(free_quads_);
  leaves_.take_back(free_leaves_);
  for (RootSet& roots : root_sets_) roots.return_free_slots();
}

template <typename T>
bool Store::grow(std::size_t allowance, ParallelFor parallel_for) {
  Table<T>& full = table<T>();
  const std::size_t before = full.capacity();
  // Growing rebuilds the index, so a small table grows by much at a time.
  const std::size_t wanted = before * (before < (1U << 18) ? 4 : 2);
  // The other table, and whoever wants the result, need some of what is left.
  const std::size_t affordable =
      Table<T>::capacity_for(std::min(allowance, full.bytes() + budget_->available() / 2));
  const std::size_t capacity = std::min({wanted, affordable, full.max_capacity()});
  if (capacity < before + before / 16) return false;
  full.resize(capacity, *control_, parallel_for);
  return full.capacity() > before;
}

Marker Store::mark_needed() {
  ++collections_;
  quads_.unmark_all();
  leaves_.unmark_all();
  Marker marker(*this);
  for (const Quad& argument : arguments_) {
    for (const Id child : argument.children()) marker.keep(child);
  }
  for (const RootSet& roots : root_sets_) roots.keep_needed(marker);
  return marker;
}

// It can be stopped at any point: nothing is freed until every RootSet has forgotten the dead.
void Store::collect(absl::FunctionRef<Marker()> mark, bool trim, ParallelFor parallel_for) {
  quads_.save_marks();
  leaves_.save_marks();
  try {
    const Marker marker = mark();
    for (RootSet& roots : root_sets_) roots.forget_dead(marker, parallel_for);
  } catch (...) {
    quads_.restore_marks();
    leaves_.restore_marks();
    throw;
  }
  leaves_.drop_index();
  quads_.resize(trim ? 0 : quads_.capacity(), *control_, parallel_for);
  leaves_.resize(trim ? 0 : leaves_.capacity(), *control_, parallel_for);
}

template <typename T>
void Store::make_room(ParallelFor parallel_for) {
  Table<T>& full = table<T>();
  gather_free_slots();
  if (!full.indexed()) return full.resize(full.capacity(), *control_, parallel_for);

  // 1. Grow within the share. However large the other table is, a quarter of the share is left for
  // this one.
  const std::size_t share = part(kShareOfBudget, budget_->limit());
  const std::size_t other = quads_.bytes() + leaves_.bytes() - full.bytes();
  if (grow<T>(share - std::min(other, part(0.75, share)), parallel_for)) return;

  // 2. Collect, keeping what is needed and some of what is useful.
  std::size_t needed = 0;
  bool crowded = false;
  const auto mark = [&] {
    Marker marker = mark_needed();
    needed = full.marked_count();
    crowded = needed > part(kCrowdedFill, full.capacity());
    if (crowded) return marker;
    (std::is_same_v<T, Quad> ? marker.most_quads_ : marker.most_leaves_) =
        needed + part(kUsefulFill, full.capacity() - needed);
    for (const RootSet& roots : root_sets_) roots.keep_useful(marker);
    // One useful square can bring a whole tree with it.
    return full.marked_count() > part(kHopelessFill, full.capacity()) ? mark_needed() : marker;
  };
  collect(mark, false, parallel_for);

  // 3. Take from the memo if the pattern itself needs it.
  if (!crowded || grow<T>(budget_->limit(), parallel_for)) return;
  if (needed < part(kHopelessFill, full.capacity()) && full.capacity() - needed > 2 * kMaxBatch) {
    return;
  }
  if (full.capacity() == full.max_capacity()) {
    throw Error(Failure::kMemory,
                "out of memory: the pattern has more squares than can be numbered");
  }
  Budget::exhausted();
}

template void Store::make_room<Quad>(ParallelFor);
template void Store::make_room<Leaf>(ParallelFor);

void Store::collect_now() {
  gather_free_slots();
  collect([this] { return mark_needed(); }, false, on_this_thread);
  quads_.overwrite_dead(collections_);
  leaves_.overwrite_dead(collections_);
}

void Store::shrink() {
  gather_free_slots();
  collect([this] { return mark_needed(); }, true, on_this_thread);
}

}  // namespace hashlife
