#pragma once

#include <absl/container/flat_hash_map.h>

#include <utility>

#include "engine/core/budget.h"

namespace hashlife {

// Abseil's hash map, charged to a budget. That map is left broken if its allocator throws, so this
// wrapper grows it just before it would grow by itself, after checking that the budget has room.
template <typename Key, typename Value>
class HashMap : absl::flat_hash_map<Key, Value, absl::Hash<Key>, std::equal_to<Key>,
                                    Allocator<std::pair<const Key, Value>>> {
  using Base = typename HashMap::flat_hash_map;

 public:
  explicit HashMap(const typename Base::allocator_type& allocator) : Base(allocator) {}

  using Base::begin, Base::clear, Base::empty, Base::end, Base::find, Base::prefetch, Base::size;

  template <typename... Arguments>
  auto try_emplace(const Key& key, Arguments&&... arguments) {
    if (size() >= this->capacity() / 8 * 7) [[unlikely]] {
      const std::size_t slots = 2 * this->capacity() + 2;
      // This temporary charge is refunded at once. It is there to throw if the larger table would
      // not fit, while the map is still intact.
      Charge(this->get_allocator().budget())
          .set(slots * (sizeof(typename Base::value_type) + 1) + kSlack);
      this->rehash(slots - 1);
    }
    return Base::try_emplace(key, std::forward<Arguments>(arguments)...);
  }
  Value& operator[](const Key& key) { return try_emplace(key).first->second; }

 private:
  static constexpr std::size_t kSlack = 256;
};

}  // namespace hashlife
