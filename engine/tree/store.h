#pragma once

#include <absl/cleanup/cleanup.h>
#include <boost/intrusive/list.hpp>

#include <array>
#include <cassert>
#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

#include "engine/core/budget.h"
#include "engine/core/control.h"
#include "engine/core/deep_stack.h"
#include "engine/core/parallel_for.h"
#include "engine/core/prefetch.h"
#include "engine/tree/node.h"
#include "engine/tree/table.h"

namespace hashlife {

class Store;

// During a collection, each RootSet is given this to say which squares it wants kept.
class Marker {
 public:
  explicit Marker(Store& store);

  // Keeps a square and all within it.
  void keep(Id id);
  [[nodiscard]] bool kept(Id id) const;
  // False once keeping more would leave too little room until the next collection.
  [[nodiscard]] bool has_room() const;

 private:
  friend class Store;

  Store* store_;
  StopCheck stop_check_;
  std::vector<Id> unvisited_;
  std::size_t most_quads_ = kLeafFlag;
  std::size_t most_leaves_ = kLeafFlag;
};

// Anything that holds ids while something is interned derives from this, and so takes part in the
// phases of each collection, in this order.
class RootSet : public boost::intrusive::list_base_hook<
                    boost::intrusive::link_mode<boost::intrusive::auto_unlink>> {
 public:
  explicit RootSet(Store& store);
  RootSet(const RootSet& other) : RootSet(*other.store_) {}  // NOLINT(*-copy-constructor-init)
  RootSet& operator=(const RootSet& other);
  virtual ~RootSet() = default;

  [[nodiscard]] Store& store() const { return *store_; }

  // Hands back the slots that it has claimed and not filled.
  virtual void return_free_slots() {}
  // Marks what it cannot do without.
  virtual void keep_needed(Marker& /*marker*/) const {}
  // Marks what it would like to keep, for as long as the marker has room.
  virtual void keep_useful(Marker& /*marker*/) const {}
  // Drops every id that was not kept, before any is used again.
  virtual void forget_dead(const Marker& /*marker*/, ParallelFor /*parallel_for*/) {}

 private:
  Store* store_;
};

// Ids that stay alive for as long as this does.
class PinnedIds : public RootSet {
 public:
  explicit PinnedIds(Store& store);

  Id add(Id id) { return ids_.emplace_back(id); }
  void keep_needed(Marker& marker) const override {
    for (const Id id : ids_) marker.keep(id);
  }

 private:
  Vector<Id> ids_;
};

// All the squares of one universe. When a table fills it grows, up to a share of the budget; from
// then on the store collects the squares that no RootSet keeps.
class Store {
 public:
  // It holds at most `max_ids` Quads, and as many Leaves.
  Store(Budget& budget, const Control& control, std::size_t max_ids = kLeafFlag);

  [[nodiscard]] const Quad& quad(Id id) const {
    assert((id & kLeafFlag) == 0 && quads_[id] != Table<Quad>::dead());
    return quads_[id];
  }
  [[nodiscard]] const Leaf& leaf(Id id) const {
    assert((id == kEmpty || (id & kLeafFlag) != 0) && leaves_[id] != Table<Leaf>::dead());
    return leaves_[id];
  }
  [[nodiscard]] Id child(Id id, unsigned quarter) const { return quad(id).children()[quarter]; }
  [[nodiscard]] std::array<Quad, 9> windows(const Quad& square) const {
    return nine_windows(quad(square.nw), quad(square.ne), quad(square.sw), quad(square.se));
  }
  // The children must be Quads.
  void prefetch_children(std::span<const Quad> squares) const {
    for (const Quad& square : squares) {
      for (const Id child : {square.nw, square.ne, square.sw, square.se}) prefetch(&quads_[child]);
    }
  }

  // Each returns the one id of a square, which it stores if it is new. That may collect garbage.
  // The ids within the arguments survive it, but all others must be *rooted*: held by some RootSet.
  template <typename T>
  void intern(std::span<const T> values, Id* ids) {
    if constexpr (std::is_same_v<T, Quad>) arguments_ = values;
    const absl::Cleanup reset = [this] { arguments_ = {}; };
    FreeSlots& free_slots = std::is_same_v<T, Quad> ? free_quads_ : free_leaves_;
    if (collects_always_) collect_now();
    while (!table<T>().refill(free_slots, values.size())) make_room<T>(on_this_thread);
    table<T>().intern(values, ids, free_slots, false);
  }
  template <typename T>
  Id intern(const T& value) {
    Id id = kEmpty;
    intern<T>({&value, 1}, &id);
    return id;
  }

  // For threads, which each intern into free slots of their own.
  template <typename T>
  Table<T>& table() {
    if constexpr (std::is_same_v<T, Quad>) {
      return quads_;
    } else {
      return leaves_;
    }
  }
  // Frees slots in a full table, or throws Failure::kMemory. No other thread may be working.
  template <typename T>
  void make_room(ParallelFor parallel_for);

  // Collects all that is not needed, and gives its memory back to the budget.
  void shrink();

  // For tests: from now on, everything that may collect does, and the dead are overwritten. An id
  // that was not rooted then fails at its next use.
  void collect_always() { collects_always_ = true; }
  [[nodiscard]] bool collects_always() const { return collects_always_; }
  void collect_now();
  // Runs an action that can start over. If it runs out of memory, perhaps only because of garbage,
  // it is run once more after shrink().
  template <typename Action>
  auto with_second_try(Action action) {
    try {
      return action();
    } catch (const Error& error) {
      if (error.failure() != Failure::kMemory) throw;
    }
    shrink();
    return action();
  }

  // Refuses a tree that is too deep, and charges for the stack that walking it takes.
  void admit_level(int level);
  // Every walk that recurses through the levels of a tree starts here. A deep one gets a stack of
  // our own; the others take about 200 KB of the caller's.
  template <typename Walk>
  auto with_stack_for(int level, Walk walk) {
    constexpr int kLevelsOnCallersStack = 128;
    if (level <= kLevelsOnCallersStack) return walk();
    if constexpr (std::is_void_v<decltype(walk())>) {
      deep_stack_.run(walk);
    } else {
      decltype(walk()) result{};
      deep_stack_.run([&] { result = walk(); });
      return result;
    }
  }

  // Runs an action that no cancellation or deadline may stop, such as writing a last checkpoint.
  void unstoppably(absl::FunctionRef<void()> action);

  [[nodiscard]] Budget& budget() const { return *budget_; }
  [[nodiscard]] const Control& control() const { return *control_; }
  [[nodiscard]] std::size_t collections() const { return collections_; }

 private:
  friend class RootSet;
  friend class Marker;

  void gather_free_slots();
  template <typename T>
  bool grow(std::size_t allowance, ParallelFor parallel_for);
  Marker mark_needed();
  void collect(absl::FunctionRef<Marker()> mark, bool trim, ParallelFor parallel_for);

  Budget* budget_;
  const Control* control_;
  Table<Quad> quads_;
  Table<Leaf> leaves_;
  FreeSlots free_quads_;
  FreeSlots free_leaves_;
  std::span<const Quad>
      arguments_;  // The Quads that are being interned, whose children must survive.
  boost::intrusive::list<RootSet, boost::intrusive::constant_time_size<false>> root_sets_;
  DeepStack deep_stack_;
  Charge stack_;
  std::size_t collections_ = 0;
  bool collects_always_ = false;
};

}  // namespace hashlife
