#include "engine/step/hashing/hashing.h"

namespace hashlife {

// A jump moves the boundaries of the tree's squares a little towards one corner. Leaning each way
// in turn moves them back, so the parts of a pattern that stand still keep their ids.
Stretch Hashing::jump(const Start& start, const Order& order,
                      absl::FunctionRef<void(StepPlan&)> adapt) {
  const auto& [tree, kernel, elapsed] = start;
  // Under a blinking background, the memo's results at full speed all start on even generations.
  const BigInt generations = kernel.odd() ? 1 : order.limit;
  if (rule_ && !rule_->steps_like(kernel.rule())) memo_.clear();
  rule_ = kernel.rule();

  // The margin must take the pattern's growth, at the speed of light, and the lean.
  const BigInt inset = StepPlan::inset(kernel, generations);
  const BigInt margin = inset * 2;
  Tree room = tree;
  while (tree.x() - room.x() < margin) room = padded(room);
  const bool north_west = lean_ == Lean::kNorthWest;
  const Quad square = north_west ? Quad{room.root(), kEmpty, kEmpty, kEmpty}
                                 : Quad{kEmpty, kEmpty, kEmpty, room.root()};

  const Step& step = plan_.make(kernel, generations, lean_,
                                tag_for({generations, lean_, kernel.odd()}), room.level() + 1);
  adapt(plan_);
  const auto root = recursion_.result(
      kernel, step, square, static_cast<std::uint64_t>(std::min(order.allowance, 0x1p62)));
  Work work;
  for (const Worker& worker : recursion_.workers()) work += worker.work;
  work.cost = static_cast<double>(work.squares);
  if (!root) return {tree, {0, work}};

  lean_ = north_west ? Lean::kSouthEast : Lean::kNorthWest;
  const BigInt move = north_west ? inset : -inset;
  return {unpadded(room.like(*root, room.level(), room.x() + move, room.y() + move)),
          {generations, work}};
}

// When the tags run out, the results of all earlier jumps below full speed are forgotten.
Memo::Tag Hashing::tag_for(const JumpKey& key) {
  constexpr Memo::Tag kFirst = kSpareTags.back() + 1;
  constexpr std::size_t kMapNodeBytes = 80;
  if (const auto known = tags_.find(key); known != tags_.end()) return known->second;
  if (kFirst + 2 * tags_.size() == MemoTable::kTags) {
    memo_.forget_tags(kFirst);
    tags_.clear();
    tag_bytes_.set(0);
  }
  tag_bytes_.add(kMapNodeBytes + std::get<BigInt>(key).heap_bytes());
  return tags_.try_emplace(key, kFirst + 2 * tags_.size()).first->second;
}

}  // namespace hashlife
