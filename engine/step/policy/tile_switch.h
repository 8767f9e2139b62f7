#pragma once

#include <cstdint>
#include <optional>

#include "engine/kernels/kernel.h"
#include "engine/step/way/work.h"
#include "engine/threads/thread_pool.h"
#include "engine/tree/tree.h"

namespace hashlife {

// In chaos the memo stops hitting, and hashing is pure cost. This decides when to step plain tiles
// instead, and when to come back, from counts of work and never from the clock. Costs are in
// squares: the time that the recursion takes to compute one.
class DenseStepping {
 public:
  explicit DenseStepping(ThreadPool& pool) : pool_(&pool) {}

  struct Stretch {
    Tree tree;
    BigInt generations;
  };
  // Goes at most `limit` generations, for as long as that pays. Nothing if it would not. It
  // also stops after a cost of `gap`, unless that is little next to making the tree.
  std::optional<Stretch> advance(const Tree& tree, const Kernel& kernel, const BigInt& limit,
                                 std::uint64_t gap);

  void note_jump(const Work& work, const BigInt& generations);
  // For a jump that ran out of memory. False unless tiles had merely given hashing a turn.
  bool end_turn_of_hashing();
  void note_new_pattern() { signs_ = {}; }

  [[nodiscard]] std::uint64_t rounds() const { return rounds_; }
  [[nodiscard]] double cost() const { return cost_; }

 private:
  [[nodiscard]] bool looks_promising(const Tree& tree, double generations_left) const;
  Stretch run(const Tree& tree, const Kernel& kernel, std::int64_t most_rounds, double gap);

  ThreadPool* pool_;
  std::uint64_t rounds_ = 0;
  double cost_ = 0;

  struct Signs {
    std::optional<double> hashing_rate;  // The cost of a generation in the last jump.
    double chaos = 0;          // The cost of the latest run of jumps that were spent on base cases.
    bool winning = false;      // Tiles were ahead when their last stretch reached its goal.
    bool yielded = false;      // Tiles were ahead when they gave hashing its turn.
    double debt = 0;           // Hashing that is to be done before tiles are tried again.
    double spent = 0;          // On tiles.
    double spent_at_turn = 0;  // When hashing last had a turn.
  } signs_;
};

}  // namespace hashlife
