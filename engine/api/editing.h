#pragma once

#include "engine/api/state.h"

namespace hashlife {

// The pattern with other cells, which must lie within its grid.
Pattern edited(const Pattern& pattern, absl::FunctionRef<Tree(const Tree&)> edit);
// Throws Failure::kUsage unless the pattern's rule has that state.
void check_state(const Pattern& pattern, int state);
// Throws Failure::kMemory if a list of so many `things` would not fit the pattern's universe.
void check_listable(const Pattern& pattern, const BigInt& count, const char* things);
// Its cells in that store.
Tree cells_in(const Pattern& pattern, Store& store);

// The rotations and reflections under which a pattern keeps its future. All eight for a rule that
// goes cell by cell and does not say.
std::vector<Turn> turns_of(const Rule& rule);

}  // namespace hashlife
