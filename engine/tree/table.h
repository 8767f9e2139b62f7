#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <type_traits>

#include "engine/core/page_array.h"
#include "engine/core/parallel_for.h"
#include "engine/tree/node.h"

namespace hashlife {

// The most squares that are interned in one call.
inline constexpr std::size_t kMaxBatch = 256;

// Free slots that one thread has claimed, so that threads share no counter as they intern.
struct FreeSlots {
  std::array<Id, 2 * kMaxBatch> slots{};
  std::size_t count = 0;
};

// What a table holds in a slot.
template <typename T>
struct Slot {
  T value;
};

// Whoever reads a Quad's children gets its link in the same cache line. The store never follows a
// link: it starts as kNoLink, and the one RootSet that sets it drops it when its target dies.
inline constexpr Id kNoLink = ~Id{0};
template <>
struct Slot<Quad> {
  Quad value;
  std::atomic<Id> link;
};
static_assert(sizeof(Slot<Quad>) == 20);

// Hash-conses Quads or Leaves: a flat array in which they never move, and an index from their
// contents to their slots. A slot costs its Slot and 6 bytes of index.
//
// Any number of threads may read, refill and intern at once. The other calls need the table alone.
template <typename T>
class Table {
 public:
  static constexpr Id kFlag = std::is_same_v<T, Leaf> ? kLeafFlag : 0;
  static constexpr std::size_t kSmallest = 1024;

  Table(Budget& budget, std::size_t max_capacity);

  [[nodiscard]] Slot<T>& slot_of(Id id) const { return slots_.as<Slot<T>>()[id & ~kFlag]; }
  const T& operator[](Id id) const { return slot_of(id).value; }

  // Tops a thread's free slots up to `count` slots, at most kMaxBatch. False if the table is full.
  bool refill(FreeSlots& free_slots, std::size_t count) {
    return free_slots.count >= count || claim(free_slots, count);
  }
  // There must be a free slot for each value. The batch overlaps its waits for memory. `shared`
  // says whether other threads may be interning.
  void intern(std::span<const T> values, Id* ids, FreeSlots& free_slots, bool shared);
  void take_back(FreeSlots& free_slots);

  [[nodiscard]] std::size_t capacity() const { return capacity_; }
  [[nodiscard]] std::size_t max_capacity() const { return max_capacity_; }
  [[nodiscard]] std::size_t bytes() const { return bytes_for(capacity_); }
  static std::size_t bytes_for(std::size_t capacity);
  static std::size_t capacity_for(std::size_t bytes);
  // The least capacity that keeps every slot in use.
  [[nodiscard]] std::size_t extent() const;

  // A collection unmarks all slots, marks the live ones and then calls resize(): the rest are free.
  // To abandon it, go back to the marks that were saved first.
  void save_marks() {
    std::copy_n(used_.as<std::uint64_t>(), capacity_ / 64, saved_marks_.as<std::uint64_t>());
  }
  void restore_marks() {
    std::copy_n(saved_marks_.as<std::uint64_t>(), capacity_ / 64, used_.as<std::uint64_t>());
  }
  void unmark_all() {
    std::fill_n(used_.as<std::uint64_t>(), capacity_ / 64, 0);
    marked_count_ = 0;
    mark(kEmpty);
  }
  // False if it was marked already.
  bool mark(Id id) {
    if (marked(id)) return false;
    const Id slot = id & ~kFlag;
    used_.as<std::uint64_t>()[slot / 64] |= 1ULL << (slot % 64);
    ++marked_count_;
    return true;
  }
  [[nodiscard]] bool marked(Id id) const {
    const Id slot = id & ~kFlag;
    return ((used_.as<std::uint64_t>()[slot / 64] >> (slot % 64)) & 1) != 0;
  }
  [[nodiscard]] std::size_t marked_count() const { return marked_count_; }

  // What overwrite_dead() leaves. As a Quad, its children are far beyond any table.
  static T dead() {
    T value;
    std::memset(&value, 0xde, sizeof value);
    return value;
  }
  // For tests, right after a collection. Slots are then reused from a place that moves with
  // `round`, so that a dead one stays dead for a while.
  void overwrite_dead(std::size_t round);

  // Sets the capacity, if the budget allows, and rebuilds the index. All free slots must have been
  // taken back. If that is stopped the table can be read, but counts as full until a resize has
  // finished.
  void resize(std::size_t capacity, const Control& control, ParallelFor parallel_for);
  void drop_index() { indexed_ = false; }
  [[nodiscard]] bool indexed() const { return indexed_; }

 private:
  // An entry of the index has a slot's number in its low bits, and as many bits of the hash above
  // them as there is room for. 0 is a free entry.
  using Entry = std::atomic<std::uint32_t>;

  bool claim(FreeSlots& free_slots, std::size_t count);
  [[nodiscard]] std::size_t home(std::uint32_t hash) const { return hash * entries_ >> 32; }
  [[nodiscard]] std::size_t after(std::size_t at) const { return at + 1 == entries_ ? 0 : at + 1; }
  // Takes a hash's bits out of an entry. If they were the entry's own, that leaves its slot, and
  // otherwise a number beyond the capacity. The same exclusive or makes a slot into an entry.
  [[nodiscard]] Id mixed(std::uint32_t entry, std::uint32_t hash) const {
    return entry ^ hash << slot_bits_;
  }
  Id find_or_add(const T& value, std::uint32_t hash, FreeSlots& free_slots, bool shared);
  void reindex(std::size_t first_word, std::size_t end_word);
  void map(std::size_t capacity);

  std::size_t max_capacity_;
  PageArray slots_;
  PageArray index_;
  PageArray
      used_;  // A bit for each slot: set while it holds a value or has been claimed by a thread.
  PageArray saved_marks_;
  bool indexed_ = true;
  std::size_t capacity_ = 0;
  std::size_t entries_ = 0;
  std::size_t slot_bits_ = 0;
  std::size_t marked_count_ = 0;
  alignas(64) std::atomic<std::size_t> next_word_ =
      0;  // Where claims go on in used_. Earlier words have no free slot.
};

}  // namespace hashlife
