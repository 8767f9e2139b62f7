#include "engine/step/driver.h"

#include <algorithm>

#include "engine/core/error.h"
#include "engine/step/shortcut.h"

namespace hashlife {
namespace {

// The lengths of the jumps. They double in pairs and on the beat, so each starts where one giant
// jump would have had a square of its size, and finds the earlier ones' results in the memo.
class Cadence {
 public:
  [[nodiscard]] BigInt length() const { return BigInt::power_of_two(length_log2_); }

  void note_jump(std::uint64_t squares) {
    done_ += length();
    const bool cheap = squares < std::max(kCheapJump, squares_ / kCheapPart);
    squares_ += squares;
    if (cheap && !done_.bit(length_log2_) && !done_.bit(length_log2_ + 1)) ++length_log2_;
  }

 private:
  // A jump is cheap if it computes fewer squares than this, some seconds' worth, or than a small
  // part of all before it. The second keeps a long run from missing the gains of a higher level.
  static constexpr std::uint64_t kCheapJump = std::uint64_t{1} << 24;
  static constexpr std::uint64_t kCheapPart = 64;

  // A jump makes a pass over the levels above its own, which is dear next to a shorter one.
  int length_log2_ = 8;
  BigInt done_;
  std::uint64_t squares_ = 0;
};

}  // namespace

Driver::Driver(Store& store, std::size_t threads)
    : crew_(threads), jumper_(store, crew_), dense_(crew_) {}

Tree Driver::advance(Tree tree, const Kernel& kernel, const BigInt& generations) {
  if (tree.root() != last_root_) dense_.note_new_pattern();
  Cadence cadence;
  Shortcut shortcut(jumper_, kernel);
  for (BigInt left = generations; left > 0 && !tree.empty();) {
    tree.store().control().check();
    if (const auto stretch = dense_.advance(tree, kernel, left)) {
      tree = stretch->tree;
      left -= stretch->generations;
      cadence = {};
      continue;
    }
    const BigInt length = std::min(cadence.length(), left);
    const Recursion::Work before = jumper_.work();
    try {
      tree = jumper_.jump(tree, kernel, length);
    } catch (const Error& error) {
      if (error.failure() == Failure::kMemory && shortcut.give_up()) continue;
      throw;
    }
    left -= length;
    const Recursion::Work work = jumper_.work() - before;
    cadence.note_jump(work.squares);
    dense_.note_jump(work, length);
    left -= shortcut.skip(tree, work.squares, generations - left, left);
  }
  last_root_ = tree.root();
  return tree;
}

}  // namespace hashlife
