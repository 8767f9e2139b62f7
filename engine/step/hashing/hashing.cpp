#include "engine/step/hashing/hashing.h"

#include "engine/step/hashing/tags.h"

namespace hashlife {

Hashing::Hashing(Store& store, ThreadPool& pool)
    : memo_(store), recursion_(store, memo_, pool), tag_bytes_(store.budget()) {}

// A jump moves the tree's grid a little towards one corner. Leaning each way in turn moves it back,
// so the parts of a pattern that stand still keep their ids.
Tree Hashing::jump(const Tree& tree, const Kernel& kernel, const BigInt& generations,
                   std::uint64_t most_squares) {
  // Full speed is an even number of generations, and the memo has it for even generations alone.
  if (kernel.odd() && generations > 1) {
    return jump(jump(tree, kernel, 1), kernel.after(1), generations - 1, most_squares);
  }
  adopt(kernel.rule());
  // A short jump would end before the sorting into layers had paid.
  constexpr int kLeastWithStreams = 1024;
  const AxisSet streams =
      kernel.bitwise() && generations >= kLeastWithStreams ? streams_ : AxisSet();
  const Step step(kernel, generations, lean_, streams, tag_for({generations, lean_, kernel.odd()}));
  const bool north_west = lean_ == Step::Lean::kNorthWest;

  // The margin must take the growth, at the speed of light, and the move of the grid.
  const BigInt inset = step.inset();
  const BigInt margin = inset * 2;
  Tree room = tree;
  while (tree.x() - room.x() < margin) room = padded(room);

  const Quad square = north_west ? Quad{room.root(), kEmpty, kEmpty, kEmpty}
                                 : Quad{kEmpty, kEmpty, kEmpty, room.root()};
  const BigInt move = north_west ? inset : -inset;
  const Id root = recursion_.result(kernel, step, square, room.level() + 1, most_squares);
  lean_ = north_west ? Step::Lean::kSouthEast : Step::Lean::kNorthWest;
  return unpadded(room.like(root, room.level(), room.x() + move, room.y() + move));
}

void Hashing::adopt(const Rule& rule) {
  if (rule_ && !rule_->steps_like(rule)) memo_.clear();
  rule_ = rule;
}

Memo::Tag Hashing::tag_for(const StepKey& key) {
  constexpr Memo::Tag kFirst = tags::kFirstStep;
  constexpr std::size_t kMapNodeBytes = 80;
  if (const auto known = tags_.find(key); known != tags_.end()) return known->second;
  if (kFirst + 2 * (tags_.size() + 1) > MemoTable::kTags) {
    memo_.forget_tags(kFirst);
    tags_.clear();
    tag_bytes_.set(0);
  }
  tag_bytes_.add(kMapNodeBytes + std::get<BigInt>(key).heap_bytes());
  return tags_.try_emplace(key, kFirst + 2 * tags_.size()).first->second;
}

}  // namespace hashlife
