#include "engine/step/dense/cell_field.h"

#include "engine/rules/cell_rule.h"
#include "engine/tree/packing.h"

namespace hashlife {
namespace {

// The margin is this many cells, and an eighth of the pattern's side.
constexpr std::int64_t kLeastMargin = 32;
constexpr std::int64_t kMostCells = std::int64_t{1} << 26;
constexpr std::int64_t kMostCellsPerLeaf = 1024;

// The box with its margin, in whole leaves of the tree.
Rect room_for(const Tree& tree) {
  const Rect box = bounding_box(tree).value_or(Rect());
  const Rect room = Rect{box.x - box.width / 8, box.y - box.height / 8, box.width + box.width / 4,
                         box.height + box.height / 4}
                        .widened(kLeastMargin + kLeafSide);
  const auto aligned = [](const BigInt& length) { return length >> kLeafLevel << kLeafLevel; };
  return {tree.x() + aligned(room.x - tree.x()), tree.y() + aligned(room.y - tree.y()),
          aligned(room.width) + kLeafSide, aligned(room.height) + kLeafSide};
}

}  // namespace

bool CellField::suits(const Tree& tree) {
  const Rect room = room_for(tree);
  if (room.width * room.height > kMostCells) return false;
  std::int64_t uncovered = *(room.width * room.height).to_int64() - 64 * kMostCellsPerLeaf;
  return !each_leaf(tree, [&](Id /*leaf*/, std::int64_t /*x*/, std::int64_t /*y*/) {
    return (uncovered -= kMostCellsPerLeaf) > 0;
  });
}

CellField::CellField(const Tree& tree)
    : frame_(tree.store()),
      now_(tree.store().budget()),
      next_(tree.store().budget()),
      changed_(tree.store().budget()),
      changing_(tree.store().budget()),
      stop_check_(tree.store().control()) {
  const Rect room = room_for(tree);
  frame_ = tree.like(kEmpty, tree.level(), room.x, room.y);
  width_ = *room.width.to_int64();
  height_ = *room.height.to_int64();
  now_.resize(width_ * height_);
  const std::int64_t left = *(tree.x() - room.x).to_int64();
  const std::int64_t top = *(tree.y() - room.y).to_int64();
  each_leaf(tree, [&](Id leaf, std::int64_t x, std::int64_t y) {
    unpack(tree.store().leaf(leaf), tree.leaf_level(),
           Bytes{now_.data(), width_}.at(left + x, top + y));
    return true;
  });
  next_ = now_;
  for (std::uint32_t place = 0; place < now_.size(); ++place) {
    if (now_[place] != 0) changed_.push_back(place);
  }
}

std::size_t CellField::advance(const Kernel& kernel) {
  const CellRule& rule =
      *std::get<std::shared_ptr<const CellRule>>(kernel.rule().definition().transition);
  for (const std::int64_t place : changed_) {
    stop_check_.poll();
    const std::int64_t corner = place - width_ - 1;
    rule.advance({&now_[corner], &next_[corner], width_, 3, 3});
  }
  stop_check_.poll();
  changing_.clear();
  for (const std::int64_t place : changed_) {
    for (const std::int64_t middle : {place - width_, place, place + width_}) {
      for (const std::int64_t at : {middle - 1, middle, middle + 1}) {
        if (now_[at] == next_[at]) continue;
        now_[at] = next_[at];
        changing_.push_back(static_cast<std::uint32_t>(at));
      }
    }
  }
  changed_.swap(changing_);
  return changed_.size();
}

// A cell is looked at if it is beside a change, and the rule reads two further, as it loads four
// bytes at once.
bool CellField::has_room_for(int generations) const {
  const std::int64_t reach = generations + 3;
  return std::ranges::all_of(changed_, [&](std::int64_t place) {
    const auto [y, x] = std::pair(place / width_, place % width_);
    return std::min({x, y, width_ - 1 - x, height_ - 1 - y}) >= reach;
  });
}

Tree CellField::tree() const {
  const Bytes cells = {const_cast<std::uint8_t*>(now_.data()), width_};
  const auto leaf_at = [&](std::int64_t x, std::int64_t y) {
    return pack(cells.at(x, y), frame_.leaf_level());
  };
  return built_from_leaves(frame_.store(), frame_.leaf_level(), width_, height_, leaf_at)
      .moved(frame_.x(), frame_.y());
}

}  // namespace hashlife
