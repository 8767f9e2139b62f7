#pragma once

#include <cstdint>
#include <deque>
#include <span>

#include "engine/core/bigint.h"
#include "engine/kernels/kernel.h"
#include "engine/step/hashing/memo.h"
#include "engine/step/hashing/worker.h"
#include "engine/step/streams/lanes.h"
#include "engine/threads/thread_pool.h"

// Hashlife. A cell depends only on cells within one step of it for each generation, so a square of
// side 4n determines its middle, of side 2n, for n generations. To find that middle:
//
//   1. take nine overlapping squares of side 2n, and find their middles n/2 generations on;
//   2. group those nine into four squares of side 2n, and find their middles n/2 generations on;
//   3. join the four.
//
// Equal squares have equal futures, so a memo answers most of these questions at once.
//
// That is full speed. Any shorter step is the same recursion, with stage 1 left out at the levels
// where the step has a zero bit. Four of the nine squares then go straight to stage 2, and the
// result lies towards their corner and not in the middle.
//
// The time goes on waiting for memory, so each call takes a batch of squares and waits for them all
// at once. A large batch is also what threads share.
namespace hashlife {

// A number of generations, in the form that the recursion follows.
class Step {
 public:
  // The corner that results lean towards below full speed.
  enum class Lean : std::uint8_t { kNorthWest, kSouthEast };

  // `tag` names this number and lean in the memo, and the next tag the same in layers. `streams`
  // are the axes along which ships that pass each other are stepped apart.
  Step(const Kernel& kernel, const BigInt& generations, Lean lean, AxisSet streams, Memo::Tag tag);

  [[nodiscard]] Lean lean() const { return lean_; }
  [[nodiscard]] AxisSet streams() const { return streams_; }
  [[nodiscard]] Memo::Tag tag() const { return tag_; }

  // Of the generations less one, the low bits count the base case's and each higher bit is the
  // first stage of one level.
  [[nodiscard]] int base_generations() const {
    return static_cast<int>(less_one_.low_bits(base_log2_)) + 1;
  }
  [[nodiscard]] bool has_first_stage(int level) const {
    return less_one_.bit(level - base_level_ - 1 + base_log2_);
  }
  // Up to this level, the step is simply full speed.
  [[nodiscard]] int full_speed_level() const { return full_speed_level_; }
  // How far the result lies inside the corner that it leans towards, along both axes.
  [[nodiscard]] BigInt inset() const;

 private:
  int base_level_;
  int base_log2_;
  BigInt less_one_;
  Lean lean_;
  AxisSet streams_;
  Memo::Tag tag_;
  int full_speed_level_;
};

class Recursion {
 public:
  Recursion(Store& store, Memo& memo, ThreadPool& pool);

  // The result of a square whose children the caller keeps alive: a square of half its side.
  // Throws Overrun if a thread would compute more than `most_squares`.
  Id result(const Kernel& kernel, const Step& step, const Quad& square, int level,
            std::uint64_t most_squares);

  // Of all threads, so far.
  [[nodiscard]] Work work() const;

 private:
  enum class Pace : std::uint8_t { kFullSpeed, kStep };
  struct Batch {
    std::span<const Quad> squares;
    Id* results;  // Rooted.
    int level;
    Pace pace;
    bool layered;  // Its squares and results may hold pairs of layers.
  };

  void solve(Worker& worker, const Batch& batch);
  [[nodiscard]] bool worth_sharing(const Worker& worker, const Batch& batch) const;
  void compute_in_chunks(Worker& worker, const Batch& batch);
  void compute(Worker& worker, const Batch& batch);
  void compute_leaves(Worker& worker, const Batch& batch);
  void compute_quads(Worker& worker, const Batch& batch);
  void compute_layered(Worker& worker, const Batch& batch);
  void compute_through_layers(Worker& worker, Batch batch);
  void sample(Worker& worker, const Batch& batch);
  [[nodiscard]] Memo::Tag tag_of(const Batch& batch) const;

  Store* store_;
  Memo* memo_;
  ThreadPool* pool_;
  std::deque<Worker> workers_;
  const Kernel* kernel_ = nullptr;
  const Step* step_ = nullptr;
  std::uint64_t most_squares_ = 0;
  int layered_below_ = 0;  // A level.
};

}  // namespace hashlife
