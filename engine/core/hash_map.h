#pragma once

#include <absl/container/flat_hash_map.h>

#include "engine/core/budget.h"

namespace hashlife {

// A hash map that is charged to a budget. Construct it from an Allocator.
template <typename Key, typename Value>
using HashMap = absl::flat_hash_map<Key, Value, absl::Hash<Key>, std::equal_to<Key>,
                                    Allocator<std::pair<const Key, Value>>>;

}  // namespace hashlife
