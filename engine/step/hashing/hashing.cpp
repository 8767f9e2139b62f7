#include "engine/step/hashing/hashing.h"

namespace hashlife {

// A jump moves the boundaries of the tree's squares a little towards one corner. Leaning each way
// in turn moves them back, so the parts of a pattern that stand still keep their ids.
Stretch Hashing::jump(const Start& start, const Order& order,
                      absl::FunctionRef<void(StepPlan&)> adapt) {
  const auto& [tree, kernel, elapsed] = start;
  // Under a blinking background, the memo's results at full speed all start on even generations.
  const StepPlan::Jump jump = {kernel.odd() ? 1 : order.limit, lean_,
                               kernel.blinks() ? 1 : order.clock};
  prepare_memo(kernel, jump.clock);

  // The margin must take the pattern's growth, at the speed of light, and the lean.
  const BigInt inset = StepPlan::inset(kernel, jump);
  const BigInt margin = inset * 2;
  Tree room = tree;
  while (tree.x() - room.x() < margin) room = padded(room);
  const bool north_west = lean_ == Lean::kNorthWest;
  const Quad square = north_west ? Quad{room.root(), kEmpty, kEmpty, kEmpty}
                                 : Quad{kEmpty, kEmpty, kEmpty, room.root()};

  const Step& step = plan_.make(kernel, jump, tags_for(jump, kernel.odd()), room.level() + 1);
  adapt(plan_);
  const auto root = recursion_.result(
      kernel, step, square, static_cast<std::uint64_t>(std::min(order.allowance, 0x1p62)));
  Work work;
  for (const Worker& worker : recursion_.workers()) work += worker.work;
  work.cost = static_cast<double>(work.squares);
  if (!root) return {tree, {0, work}};

  if (!order.aside) lean_ = north_west ? Lean::kSouthEast : Lean::kNorthWest;
  const BigInt move = north_west ? inset : -inset;
  return {unpadded(room.like(*root, room.level(), room.x() + move, room.y() + move)),
          {jump.generations, work}};
}

const Step& Hashing::plan_full_speed(const Kernel& kernel, int level) {
  prepare_memo(kernel, 1);
  const StepPlan::Jump jump = {
      BigInt::power_of_two(level - kernel.level() + kernel.generations_log2())};
  return plan_.make(kernel, jump, {StepPlan::kFullSpeedTag}, level);
}

void Hashing::prepare_memo(const Kernel& kernel, int clock) {
  if (rule_ && !rule_->steps_like(kernel.rule())) memo_.clear();
  rule_ = kernel.rule();
  if (std::exchange(clock_, clock) != clock) memo_.drop_links();
}

// When the tags run out, the results of all earlier jumps below full speed are forgotten.
StepPlan::Tags Hashing::tags_for(const StepPlan::Jump& jump, bool odd) {
  constexpr Memo::Tag kFirst = kSpareTags.back() + 1;
  constexpr std::size_t kMapNodeBytes = 80;
  if (kFirst + 2 * (tags_.size() + 3) > MemoTable::kTags) {
    memo_.forget_tags(kFirst);
    tags_.clear();
    tag_bytes_.set(0);
  }
  const auto tag_of = [&](const TagKey& key) {
    if (!tags_.contains(key)) tag_bytes_.add(kMapNodeBytes + key.first.generations.heap_bytes());
    return tags_.try_emplace(key, kFirst + 2 * tags_.size()).first->second;
  };
  StepPlan::Tags tags = {tag_of({jump, odd})};
  if (jump.clock != 1)
    tags.clock = {tag_of({{.clock = jump.clock}, false}), tag_of({{.clock = jump.clock}, true})};
  return tags;
}

}  // namespace hashlife
