#include "engine/tree/store.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "engine/core/error.h"
#include "engine/core/limits.h"

namespace hashlife {

Store::Store(Budget& budget, const Control& control, std::size_t max_ids)
    : budget_(&budget),
      control_(&control),
      quads_(budget, max_ids),
      leaves_(budget, max_ids),
      stack_(budget) {}

template <typename T>
void Store::intern_alone(std::span<const T> values, Id* ids, FreeSlots& free_slots) {
  if (collects_always_) collect_now();
  while (!table<T>().refill(free_slots, values.size())) make_room<T>(on_this_thread);
  table<T>().intern(values, ids, free_slots);
}

void Store::intern(std::span<const Quad> quads, Id* ids) {
  arguments_ = quads;
  const absl::Cleanup reset = [this] { arguments_ = {}; };
  intern_alone(quads, ids, free_quads_);
}

void Store::intern(std::span<const Leaf> leaves, Id* ids) {
  intern_alone(leaves, ids, free_leaves_);
}

Id Store::intern(const Quad& quad) {
  Id id = kEmpty;
  intern(std::span(&quad, 1), &id);
  return id;
}

Id Store::intern(const Leaf& leaf) {
  Id id = kEmpty;
  intern(std::span(&leaf, 1), &id);
  return id;
}

void Store::unstoppably(absl::FunctionRef<void()> action) {
  const Control never_stops;
  const absl::Cleanup restore = [this, usual = control_] { control_ = usual; };
  control_ = &never_stops;
  action();
}

void Store::admit_level(int level) {
  constexpr std::size_t kStackBytesPerLevel = 640;
  if (level > limits::kLevels) {
    throw Error(Failure::kFile, absl::StrCat("the pattern is beyond the limit of 2^",
                                             limits::kLevels, " cells a side"));
  }
  // Stack pages stay resident once touched, so the charge never falls.
  stack_.set(std::max(stack_.bytes(), static_cast<std::size_t>(level) * kStackBytesPerLevel));
}

RootSet::RootSet(Store& store) { link(store); }

RootSet& RootSet::operator=(const RootSet& other) {
  if (this != &other && store_ != other.store_) {
    unlink();
    link(*other.store_);
  }
  return *this;
}

RootSet::~RootSet() { unlink(); }

void RootSet::link(Store& store) {
  store_ = &store;
  previous_ = nullptr;
  next_ = std::exchange(store.root_sets_, this);
  if (next_ != nullptr) next_->previous_ = this;
}

void RootSet::unlink() {
  (previous_ != nullptr ? previous_->next_ : store_->root_sets_) = next_;
  if (next_ != nullptr) next_->previous_ = previous_;
}

PinnedIds::PinnedIds(Store& store) : RootSet(store), ids_(store.budget()) {}

}  // namespace hashlife
