#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <span>

#include "engine/core/page_array.h"
#include "engine/step/hashing/memo.h"
#include "engine/step/way/work.h"
#include "engine/threads/thread_pool.h"
#include "engine/tree/store.h"

namespace hashlife {

// What one thread owns during a jump: its free slots, and the stacks that hold its batches. They
// are on the heap because a jump of 10^1000 generations is thousands of levels deep.
class alignas(64) Worker : public RootSet {
 public:
  // Unwinds a jump that has used up its allowance.
  struct Overrun : std::exception {};

  // One of the squares that were computed, which stands for `weight` of them.
  struct Sample {
    Quad square;
    int level;
    std::uint64_t weight;
  };

  Worker(Memo& memo, ThreadPool& pool, WorkerId id);

  // Clears the counts and the samples. Past `most_squares`, a report throws Overrun.
  void start_jump(std::uint64_t most_squares);
  [[nodiscard]] std::uint64_t most_squares() const { return most_squares_; }
  [[nodiscard]] std::uint64_t squares_ever() const { return earlier_squares_ + work.squares; }

  // Samples show the policy what the work was spent on. They keep no square alive, so a collection
  // may thin them out. Most squares are small, so the large ones are also sampled by themselves.
  enum Among : std::uint8_t { kAllSquares, kLargeSquares };
  void offer_sample(Among among, std::span<const Quad> squares, int level) {
    if (squares_ever() >= next_sample_[among]) take_sample(among, squares, level);
  }
  [[nodiscard]] std::span<const Sample> samples(Among among) const { return samples_[among]; }

  // Takes space on the worker's stacks, and gives it back at the end of the scope. Taking space is
  // a point at which the thread may be paused.
  class Frame {
   public:
    explicit Frame(Worker& worker)
        : worker_(&worker), ids_top_(worker.ids_.top), scratch_top_(worker.scratch_.top) {}
    Frame(const Frame&) = delete;
    Frame& operator=(const Frame&) = delete;
    ~Frame() {
      worker_->ids_.top = ids_top_;
      worker_->scratch_.top = scratch_top_;
    }

    // Room for ids that survive collections: these are the jump's roots. The room is not cleared,
    // but all that earlier frames have left in it is live.
    Id* ids(std::size_t count) { return worker_->push<Id>(worker_->ids_, count); }
    Id* empty_ids(std::size_t count) {
      Id* first = ids(count);
      std::fill_n(first, count, kEmpty);
      return first;
    }
    template <typename T>
    T* scratch(std::size_t count) {
      return worker_->push<T>(worker_->scratch_, count);
    }

   private:
    Worker* worker_;
    std::size_t ids_top_;
    std::size_t scratch_top_;
  };

  [[nodiscard]] WorkerId id() const { return id_; }
  [[nodiscard]] const Memo& memo() const { return *memo_; }
  // Whether other threads may be at work.
  [[nodiscard]] bool shared() const { return pool_->forked(); }

  void poll() { pool_->poll(id_); }
  // Does `action` while no other thread is working.
  void pause(absl::FunctionRef<void(ParallelFor)> action) { pool_->pause(id_, action); }
  // Tells the memo what this thread has put into one of its tables. It throws if the work is to
  // stop.
  void report(std::size_t table);

  // May collect, so the ids within `values` must be rooted.
  template <typename T>
  [[gnu::noinline]] void intern(std::span<const T> values, Id* ids) {
    Table<T>& table = store().table<T>();
    FreeSlots& free_slots = std::is_same_v<T, Leaf> ? free_leaves_ : free_quads_;
    if (store().collects_always()) [[unlikely]]
      pause([&](ParallelFor) { store().collect_now(); });
    while (!table.refill(free_slots, values.size())) {
      pause([&](ParallelFor parallel_for) {
        // Another thread may have made room first.
        if (!table.refill(free_slots, values.size())) store().make_room<T>(parallel_for);
      });
    }
    table.intern(values, ids, free_slots, shared());
  }
  template <typename T>
  Id intern(const T& value) {
    Id id = kEmpty;
    intern<T>({&value, 1}, &id);
    return id;
  }

  void return_free_slots() override;
  void keep_needed(Marker& marker) const override;
  void forget_dead(const Marker& marker, ParallelFor parallel_for) override;

  std::array<MemoTable::InsertCounts, Memo::kMostTables> unreported{};
  Work work;
  unsigned lookups = 0;

  // For each hash, where in its batch a square with that hash was last seen. It may be stale, so
  // readers compare the squares.
  std::array<std::uint16_t, 8192> last_seen{};

 private:
  struct Stack {
    Stack(Budget& budget, std::size_t max_bytes) : region(budget, max_bytes) {}
    [[nodiscard]] void* at_top() const { return region.as<std::byte>() + top; }

    PageArray region;
    std::size_t top = 0;
  };

  template <typename T>
  T* push(Stack& stack, std::size_t count) {
    static_assert(alignof(T) <= 16);
    const std::size_t bytes = (count * sizeof(T) + 15) & ~std::size_t{15};
    while (stack.top + bytes > stack.region.size()) [[unlikely]] {
      grow(stack, stack.top + bytes);
    }
    auto* items = static_cast<T*>(stack.at_top());
    stack.top += bytes;
    return items;
  }
  void grow(Stack& stack, std::size_t bytes);
  void take_sample(Among among, std::span<const Quad> squares, int level);

  Memo* memo_;
  ThreadPool* pool_;
  WorkerId id_;
  Stack ids_;
  Stack scratch_;
  FreeSlots free_quads_;
  FreeSlots free_leaves_;
  Charge own_size_;
  std::uint64_t most_squares_ = 0;
  std::uint64_t earlier_squares_ = 0;
  std::array<std::uint64_t, 2> next_sample_ = {16384, 16384};  // A small job ends before the first.
  std::array<std::vector<Sample>, 2> samples_;
};

}  // namespace hashlife
