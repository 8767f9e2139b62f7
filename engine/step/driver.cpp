#include "engine/step/driver.h"

#include <algorithm>

namespace hashlife {
namespace {

// A jump makes a pass over the levels above its own, which is dear next to a shorter one.
constexpr int kFirstJumpLog2 = 10;

// A jump is cheap if it computes fewer squares than this, some seconds' worth, or than a small part
// of all before it. The second keeps a long run from missing the gains of a higher level.
constexpr std::uint64_t kCheapJump = std::uint64_t{1} << 24;
constexpr std::uint64_t kCheapPart = 64;

}  // namespace

Driver::Driver(Store& store, std::size_t threads)
    : memo_(store), crew_(threads), recursion_(store, memo_, crew_) {}

Tree Driver::advance(Tree tree, const Kernel& kernel, const BigInt& generations) {
  adopt(kernel.rule());
  const std::uint64_t at_start = computed();
  int jump_log2 = kFirstJumpLog2;
  for (BigInt done; done < generations && !tree.empty();) {
    tree.store().control().check();
    const BigInt length = std::min(BigInt::power_of_two(jump_log2), generations - done);
    const std::uint64_t before = computed();
    tree = jump(tree, kernel, length);
    done += length;
    // Jumps double in pairs and on the beat, so each starts where one giant jump would have had a
    // square of its size, and finds the earlier ones' results in the memo.
    const bool cheap = computed() - before < std::max(kCheapJump, (before - at_start) / kCheapPart);
    if (cheap && !done.bit(jump_log2) && !done.bit(jump_log2 + 1)) ++jump_log2;
  }
  return tree;
}

// A jump moves the tree's grid a little towards one corner. Leaning each way in turn moves it back,
// so the parts of a pattern that stand still keep their ids.
Tree Driver::jump(const Tree& tree, const Kernel& kernel, const BigInt& generations) {
  const Step step(generations, lean_, tag_for(generations, lean_));
  const bool north_west = lean_ == Step::Lean::kNorthWest;
  lean_ = north_west ? Step::Lean::kSouthEast : Step::Lean::kNorthWest;

  // The margin must take the growth, at the speed of light, and the move of the grid.
  const BigInt inset = step.inset();
  const BigInt needed = inset * 2;
  Tree room = tree;
  while (tree.x() - room.x() < needed) room = padded(room);

  const Quad square = north_west ? Quad{room.root(), kEmpty, kEmpty, kEmpty}
                                 : Quad{kEmpty, kEmpty, kEmpty, room.root()};
  const BigInt move = north_west ? inset : -inset;
  return unpadded({tree.store(), recursion_.result(kernel, step, square, room.level() + 1),
                  room.level(), room.x() + move, room.y() + move});
}

void Driver::adopt(const Rule& rule) {
  if (rule_ && *rule_ != rule) {
    memo_.clear();
    tags_.clear();
  }
  rule_ = rule;
}

Memo::Tag Driver::tag_for(const BigInt& generations, Step::Lean lean) {
  constexpr Memo::Tag kFirst = Step::kFullSpeedTag + 1;
  const std::pair key(generations, lean);
  if (kFirst + tags_.size() == Memo::kTags && !tags_.contains(key)) {
    memo_.forget_tags(kFirst);
    tags_.clear();
  }
  return tags_.try_emplace(key, kFirst + tags_.size()).first->second;
}

}  // namespace hashlife
