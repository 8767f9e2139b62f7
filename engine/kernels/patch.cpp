#include "engine/kernels/patch.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <vector>

namespace hashlife {

Patch::Patch(std::ptrdiff_t x, std::ptrdiff_t y, std::ptrdiff_t width, std::ptrdiff_t height)
    : cells_(new std::uint8_t[width * height]), window_{cells_.get(), width, x, y, width, height} {}

Patch::Patch(const Store& store, const Quad& square, int level, int leaf_level) {
  const std::ptrdiff_t side = std::ptrdiff_t{1} << leaf_level;
  std::ptrdiff_t west = std::numeric_limits<std::ptrdiff_t>::max();
  std::ptrdiff_t north = west;
  std::ptrdiff_t east = 0;
  std::ptrdiff_t south = 0;
  each_leaf(store, square, level, leaf_level, [&](Id /*id*/, std::ptrdiff_t x, std::ptrdiff_t y) {
    west = std::min(west, x);
    north = std::min(north, y);
    east = std::max(east, x + side);
    south = std::max(south, y + side);
    return true;
  });
  if (east == 0) return;
  *this = Patch(west, north, east - west, south - north);
  std::fill_n(window_.cells, window_.width * window_.height, 0);
  each_leaf(store, square, level, leaf_level, [&](Id id, std::ptrdiff_t x, std::ptrdiff_t y) {
    unpack(store.leaf(id), leaf_level,
           Bytes{window_.cells, window_.stride}.at(x - west, y - north));
    return true;
  });
}

void Patch::trim() {
  // Each column's states, merged. Locals let the compiler work on whole vectors.
  const CellWindow old = window_;
  std::vector<std::uint8_t> merged(old.width);
  std::uint8_t* const columns = merged.data();
  std::ptrdiff_t north = 0;
  std::ptrdiff_t south = 0;
  for (std::ptrdiff_t y = 0; y < old.height; ++y) {
    const std::uint8_t* row = old.cells + y * old.stride;
    std::uint8_t any = 0;
    for (std::ptrdiff_t x = 0; x < old.width; ++x) {
      any |= row[x];
      columns[x] |= row[x];
    }
    if (any != 0 && std::exchange(south, y + 1) == 0) north = y;
  }
  while (!merged.empty() && merged.back() == 0) merged.pop_back();
  const std::ptrdiff_t west = std::ranges::find_if(merged, std::identity()) - merged.begin();
  window_ = {old.cells + north * old.stride + west,
             old.stride,
             old.x + west,
             old.y + north,
             std::ssize(merged) - west,
             south - north};
}

bool Patch::meets(std::ptrdiff_t x, std::ptrdiff_t y, std::ptrdiff_t side) const {
  return !empty() && x + side > window_.x && x < window_.x + window_.width &&
         y + side > window_.y && y < window_.y + window_.height;
}

Leaf Patch::leaf_at(std::ptrdiff_t x, std::ptrdiff_t y, int leaf_level) const {
  const std::ptrdiff_t side = std::ptrdiff_t{1} << leaf_level;
  if (!meets(x, y, side)) return {};
  LeafCells cells{};
  const std::ptrdiff_t west = std::max(x, window_.x);
  const std::ptrdiff_t count = std::min(x + side, window_.x + window_.width) - west;
  for (std::ptrdiff_t row = std::max(y, window_.y);
       row < std::min(y + side, window_.y + window_.height); ++row)
    std::copy_n(window_.cells + (row - window_.y) * window_.stride + (west - window_.x), count,
                &cells[(row - y) * side + west - x]);
  return pack({cells.data(), side}, leaf_level);
}

Leaf* Patch::pack_square(std::ptrdiff_t x, std::ptrdiff_t y, int level, int leaf_level,
                         Leaf* leaves) const {
  if (level == leaf_level || !meets(x, y, std::ptrdiff_t{1} << level))
    return std::fill_n(leaves, std::size_t{1} << 2 * (level - leaf_level),
                       leaf_at(x, y, leaf_level));
  const std::ptrdiff_t half = std::ptrdiff_t{1} << --level;
  for (std::ptrdiff_t i = 0; i < 4; ++i)
    leaves = pack_square(x + i % 2 * half, y + i / 2 * half, level, leaf_level, leaves);
  return leaves;
}

}  // namespace hashlife
