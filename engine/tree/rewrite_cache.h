#pragma once

#include "engine/core/hash_map.h"
#include "engine/tree/store.h"

namespace hashlife {

// Remembers the results of one walk that builds a tree from other trees, so that the walk visits
// each distinct square only once. It keeps the results alive through collections, but not the keys,
// which must be parts of trees that something else keeps alive.
template <typename Key>
class RewriteCache : public RootSet {
 public:
  explicit RewriteCache(Store& store)
      : RootSet(store), known_(Allocator<Id>(store.budget())), stop_check_(store.control()) {}

  // The result for `key`. It calls `make` to compute that only the first time.
  template <typename Make>
  Id of(const Key& key, Make make) {
    if (const auto known = known_.find(key); known != known_.end()) return known->second;
    stop_check_.poll();
    const Id id = make();
    known_.try_emplace(key, id);
    return id;
  }

  // Interns the Quad whose children are quarter(0) to quarter(3), in the order NW, NE, SW, SE.
  template <typename Quarter>
  Id join(Quarter quarter) {
    std::array<Id, 4> children{};
    for (unsigned i = 0; i < children.size(); ++i) children[i] = quarter(i);
    return store().intern(quad_at(children.data()));
  }

  [[nodiscard]] Id child(Id id, unsigned quarter) const {
    return store().quad(id).children()[quarter];
  }

  void keep_needed(Marker& marker) const override {
    for (const auto& known : known_) marker.keep(known.second);
  }

 private:
  HashMap<Key, Id> known_;
  StopCheck stop_check_;
};

}  // namespace hashlife
