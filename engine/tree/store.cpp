#include "engine/tree/store.h"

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

RootSet::RootSet(Store& store) : store_(&store) { store.root_sets_.push_front(*this); }

RootSet& RootSet::operator=(const RootSet& other) {
  if (this == &other || store_ == other.store_) return *this;
  unlink();
  store_ = other.store_;
  store_->root_sets_.push_front(*this);
  return *this;
}

PinnedIds::PinnedIds(Store& store) : RootSet(store), ids_(store.budget()) {}

}  // namespace hashlife
