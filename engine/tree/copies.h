#pragma once

#include "engine/tree/tree.h"

namespace hashlife {

// Patterns made of copies of another, and finding such copies. The time follows the distinct
// squares, and not the number of copies.

// A two-state tree that is live all over the rectangle.
Tree filled(Store& store, const Rect& rect);

// A copy of `stamp` for each live cell (x, y) of the two-state `places`, moved by `pitch` times
// that.
Tree stamped(const Tree& places, const BigInt& pitch, const Tree& stamp);

// The moves that take `needle` to a place where `tree` has the same cells throughout `frame`, as
// the live cells of a two-state tree. The frame must hold the needle, which must not be empty.
Tree places_of(const Tree& tree, const Tree& needle, const Rect& frame);

}  // namespace hashlife
