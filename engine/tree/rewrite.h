#pragma once

#include <optional>

#include "engine/core/hash_map.h"
#include "engine/tree/store.h"

namespace hashlife {

// The walk behind every edit of a tree. It builds a square of `level` from a key, such as the id of
// another square, and visits each distinct key once. The keys must be parts of trees that are
// rooted.
//
//   known(key, level)       gives the result at once where it can, as for an empty square;
//   quarter(key, level, i)  gives the key of one quarter, in the order NW, NE, SW, SE;
//   lowest(key)             interns the result at `lowest_level`.
template <typename Key, typename Known, typename Quarter, typename Lowest>
Id rewritten(Store& store, const Key& root, int level, int lowest_level, Known known,
             Quarter quarter, Lowest lowest) {
  struct Results : RootSet {
    using RootSet::RootSet;
    void keep_needed(Marker& marker) const override {
      for (const auto& result : ids) marker.keep(result.second);
    }
    HashMap<Key, Id> ids{Allocator<Id>(this->store().budget())};
  } results(store);
  StopCheck stop_check(store.control());
  // Out of line, so that its buffers are not in each level's frame.
  const auto make_lowest = [&](const Key& key) __attribute__((noinline)) { return lowest(key); };
  const auto build = [&](const auto& self, const Key& key, int at) -> Id {
    if (const std::optional<Id> id = known(key, at)) return *id;
    if (const auto found = results.ids.find(key); found != results.ids.end()) return found->second;
    stop_check.poll();
    std::array<Id, 4> children{};
    for (unsigned i = 0; i < 4 && at > lowest_level; ++i)
      children[i] = self(self, quarter(key, at, i), at - 1);
    const Id id = at > lowest_level ? store.intern(quad_at(children.data())) : make_lowest(key);
    results.ids.try_emplace(key, id);
    return id;
  };
  return store.with_stack_for(level, [&] { return build(build, root, level); });
}

// The `known` of a walk that can tell only that an empty key gives an empty square.
inline constexpr auto kOnlyEmpty = []<typename Key>(const Key& key, int /*level*/) {
  return key == Key() ? std::optional(kEmpty) : std::nullopt;
};

}  // namespace hashlife
