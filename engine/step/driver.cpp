#include "engine/step/driver.h"

#include <absl/cleanup/cleanup.h>

#include "engine/core/error.h"

namespace hashlife {

Driver::Driver(Store& store, std::size_t threads)
    : pool_(threads, &store.control()), hashing_(store, pool_), dense_(pool_), last_tree_(store) {}

Tree Driver::advance(Tree tree, const Kernel& kernel, const BigInt& generations,
                     const Waypoints& waypoints) {
  if (kernel.odd()) {
    if (generations == 0) return tree;
    return advance(hashing_.jump(tree, kernel, 1), kernel.after(1), generations - 1, waypoints);
  }
  take_up(tree, kernel);
  advancing_ = true;
  const absl::Cleanup done = [this] { advancing_ = false; };
  for (BigInt left = generations; !tree.empty();) {
    tree.store().control().check();
    tree.store().with_second_try([&] { shortcut_->skip(tree, left); });
    if (left == 0) break;
    const std::uint64_t before = computed_squares();
    BigInt length;
    if (const auto stretch = dense_.advance(tree, kernel, left, waypoints.gap)) {
      tree = stretch->tree;
      length = stretch->generations;
      schedule_ = {};
    } else if (!shortcut_->try_tips(tree, left)) {
      length = jump(tree, kernel, left, waypoints.gap);
    }
    left -= length;
    if (waypoints.visit) waypoints.visit(tree, left);
    shortcut_->follow(tree, length, computed_squares() - before, left);
  }
  last_tree_ = tree;
  last_rule_ = kernel.rule();
  return tree;
}

void Driver::forget_pattern() {
  // A visitor may load another pattern while this one is on its way.
  if (advancing_) return;
  last_rule_.reset();
  last_tree_ = Tree(last_tree_.store());
  shortcut_.reset();
}

// Until the call returns there is no last pattern, so nothing is carried past an exception.
void Driver::take_up(const Tree& tree, const Kernel& kernel) {
  const auto last_rule = std::exchange(last_rule_, std::nullopt);
  const bool same = last_rule && last_rule->steps_like(kernel.rule()) &&
                    tree.root() == last_tree_.root() && tree.square() == last_tree_.square();
  last_tree_ = Tree(tree.store());
  setbacks_ = 0;
  if (same) return;
  schedule_ = {};
  streams_ = {};
  dense_.note_new_pattern();
  shortcut_.emplace(hashing_, kernel);
}

// Returns the generations that it went: none, if it gave up for another try.
BigInt Driver::jump(Tree& tree, const Kernel& kernel, const BigInt& left, std::uint64_t gap) {
  constexpr int kMostSetbacks = 3;
  BigInt length = schedule_.next(left);
  const Work before = hashing_.work();
  hashing_.set_streams(streams_.axes());
  try {
    tree = hashing_.jump(tree, kernel, length,
                         schedule_.most_squares(gap).value_or(Hashing::kUnlimited));
  } catch (const Overrun&) {
    schedule_.note_overrun((hashing_.work() - before).squares);
    return 0;
  } catch (const Error& error) {
    if (error.failure() != Failure::kMemory) throw;
    if (!dense_.end_turn_of_hashing() && ++setbacks_ > kMostSetbacks) throw;
    shortcut_->give_up();
    schedule_.shorten(length);
    tree.store().shrink();
    return 0;
  }
  const Work work = hashing_.work() - before;
  schedule_.note_jump(length, work.squares, gap);
  dense_.note_jump(work, length);
  if (streams_.note_jump(work, length)) {
    if (streams_.axes().any()) {
      schedule_.lengthen(gap);
    } else {
      schedule_ = {};
    }
  }
  return length;
}

}  // namespace hashlife
