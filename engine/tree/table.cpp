#include "engine/tree/table.h"

#include <bit>
#include <cassert>

#include "engine/core/error.h"
#include "engine/core/prefetch.h"

namespace hashlife {
namespace {

// Capacities are multiples of this.
constexpr std::size_t kGranule = 1024;
constexpr std::size_t kWordsPerClaim = kMaxBatch / 64;

// At most two thirds full, which keeps the runs of linear probing short.
constexpr std::size_t entries_for(std::size_t capacity) { return capacity * 3 / 2; }

std::uint64_t fold(std::uint64_t a, std::uint64_t b) {
  const auto product = static_cast<__uint128_t>(a) * b;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

std::uint32_t finish(std::uint64_t mixed) {
  return static_cast<std::uint32_t>(mixed * 0xd6e8feb86659fd93 >> 32);
}

std::uint32_t hash_of(const Quad& quad) {
  const auto words = quad.words();
  return finish(fold(words[0] ^ 0x9e3779b97f4a7c15, words[1] ^ 0xc2b2ae3d27d4eb4f));
}

std::uint32_t hash_of(const Leaf& leaf) {
  const auto words = leaf.words();
  return finish(fold(words[0] ^ 0x9e3779b97f4a7c15, words[1] ^ 0xc2b2ae3d27d4eb4f) +
                fold(words[2] ^ 0xa0761d6478bd642f, words[3] ^ 0xe7037ed1a0b428db));
}

}  // namespace

template <typename T>
Table<T>::Table(Budget& budget, std::size_t max_capacity)
    : max_capacity_(std::clamp<std::size_t>(max_capacity, kSmallest, kLeafFlag - 1) / kGranule *
                    kGranule),
      slots_(budget, std::min(max_capacity_, capacity_for(budget.limit())) * sizeof(Slot<T>)),
      index_(budget,
             entries_for(std::min(max_capacity_, capacity_for(budget.limit()))) * sizeof(Entry)),
      used_(budget, capacity_for(budget.limit()) / 8),
      saved_marks_(budget, capacity_for(budget.limit()) / 8) {
  map(kSmallest);
  mark(kEmpty);
}

template <typename T>
bool Table<T>::claim(FreeSlots& free_slots, std::size_t count) {
  if (!indexed_) return false;
  while (free_slots.count < count) {
    // Each range of words goes to one thread, so the bits need no atomics.
    const std::size_t first = next_word_.fetch_add(kWordsPerClaim, kRelaxed);
    if (first >= capacity_ / 64) return false;
    for (std::size_t word = first + kWordsPerClaim; word-- > first;) {
      std::uint64_t free = ~std::exchange(used_.as<std::uint64_t>()[word], ~0ULL);
      while (free != 0) {
        const int bit = 63 - std::countl_zero(free);
        free_slots.slots[free_slots.count++] =
            static_cast<Id>(word * 64 + static_cast<unsigned>(bit));
        free ^= 1ULL << bit;
      }
    }
  }
  return true;
}

template <typename T>
void Table<T>::take_back(FreeSlots& free_slots) {
  for (const Id slot : std::span(free_slots.slots).first(std::exchange(free_slots.count, 0))) {
    used_.as<std::uint64_t>()[slot / 64] &= ~(1ULL << (slot % 64));
  }
  next_word_ = 0;
}

template <typename T>
inline Id Table<T>::find_or_add(const T& value, std::uint32_t hash, FreeSlots& free_slots,
                                bool shared) {
  for (std::size_t at = home(hash);; at = after(at)) {
    Entry& entry = index_.as<Entry>()[at];
    std::uint32_t found = entry.load(std::memory_order_acquire);
    if (found == 0) {
      // The slot is ours alone until the exchange publishes it.
      const Id slot = free_slots.slots[free_slots.count - 1];
      slot_of(slot).value = value;
      if constexpr (kFlag == 0) slot_of(slot).link.store(kNoLink, kRelaxed);
      // An exchange waits for all earlier reads, which would otherwise overlap with later ones.
      if (!shared) entry.store(mixed(slot, hash), kRelaxed);
      if (!shared ||
          entry.compare_exchange_strong(found, mixed(slot, hash), std::memory_order_acq_rel)) {
        --free_slots.count;
        return slot | kFlag;
      }
    }
    const Id slot = mixed(found, hash);
    if (slot < capacity_ && slot_of(slot).value == value) return slot | kFlag;
  }
}

template <typename T>
void Table<T>::intern(std::span<const T> values, Id* ids, FreeSlots& free_slots, bool shared) {
  assert(values.size() <= free_slots.count);
  const Entry* index = index_.as<Entry>();
  std::uint32_t* hashes = ids;  // Each is replaced by its id in the second loop.
  for (std::size_t i = 0; i < values.size(); ++i) {
    hashes[i] = hash_of(values[i]);
    prefetch(index + home(hashes[i]));
  }
  for (std::size_t i = 0; i < values.size(); ++i) {
    ids[i] = values[i].empty() ? kEmpty : find_or_add(values[i], hashes[i], free_slots, shared);
  }
}

template <typename T>
std::size_t Table<T>::bytes_for(std::size_t capacity) {
  return capacity * sizeof(Slot<T>) + entries_for(capacity) * sizeof(Entry) + capacity / 4;
}

template <typename T>
std::size_t Table<T>::capacity_for(std::size_t bytes) {
  return bytes / bytes_for(kGranule) * kGranule;
}

template <typename T>
std::size_t Table<T>::extent() const {
  std::size_t words = capacity_ / 64;
  while (used_.as<std::uint64_t>()[words - 1] == 0) --words;
  return words * 64;
}

template <typename T>
void Table<T>::overwrite_dead(std::size_t round) {
  for (Id id = 0; id < capacity_; ++id) {
    if (!marked(id)) slot_of(id).value = dead();
  }
  next_word_ = round * kWordsPerClaim % (capacity_ / 128);
}

template <typename T>
void Table<T>::map(std::size_t capacity) {
  used_.resize(capacity / 8);
  saved_marks_.resize(capacity / 8);
  slots_.resize(capacity * sizeof(Slot<T>));
  index_.resize_to_fill(entries_for(capacity) * sizeof(Entry));
  capacity_ = capacity;
  entries_ = entries_for(capacity);
  slot_bits_ = std::bit_width(capacity - 1);
}

template <typename T>
void Table<T>::resize(std::size_t capacity, const Control& control, ParallelFor parallel_for) {
  drop_index();
  capacity =
      std::min((std::max(capacity, extent()) + kGranule - 1) / kGranule * kGranule, max_capacity_);
  index_.resize(0);
  try {
    map(capacity);
  } catch (const Error&) {
    map(capacity_);
  }
  next_word_ = 0;
  in_slices(control, parallel_for, extent(),
            [&](std::size_t begin, std::size_t end) { reindex(begin / 64, end / 64); });
  indexed_ = true;
}

template <typename T>
void Table<T>::reindex(std::size_t first_word, std::size_t end_word) {
  auto* index = index_.as<Entry>();
  std::array<std::pair<Id, std::uint32_t>, 64> batch{};
  for (std::size_t word = first_word; word < end_word; ++word) {
    std::size_t count = 0;
    for (std::uint64_t used = used_.as<std::uint64_t>()[word]; used != 0; used &= used - 1) {
      const auto slot = static_cast<Id>(word * 64 + static_cast<unsigned>(std::countr_zero(used)));
      const std::uint32_t hash = hash_of(slot_of(slot).value);
      prefetch(index + home(hash));
      batch[count] = {slot, hash};
      count += slot != kEmpty ? 1 : 0;
    }
    for (const auto& [slot, hash] : std::span(batch).first(count)) {
      for (std::size_t at = home(hash);; at = after(at)) {
        std::uint32_t free = 0;
        if (index[at].compare_exchange_strong(free, mixed(slot, hash), kRelaxed)) break;
      }
    }
  }
}

template class Table<Quad>;
template class Table<Leaf>;

}  // namespace hashlife
