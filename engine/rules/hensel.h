#pragma once

#include <string_view>

// Hensel's letters for the arrangements of live neighbours, up to rotation and reflection.
namespace hashlife::hensel {

// The letters that may follow a count of neighbours, in alphabetical order. There are none for 0
// and 8.
std::string_view letters(int count);

// The letter for a set of live neighbours, given as a BlockRule's block with the centre clear.
// Returns 0 if their count has no letters.
char letter_of(unsigned neighbours);

}  // namespace hashlife::hensel
