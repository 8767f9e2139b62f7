#pragma once

#include <deque>

#include "engine/step/hashing/step_plan.h"
#include "engine/step/hashing/worker.h"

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

class Recursion {
 public:
  // Squares count as large samples from this level up.
  static constexpr int kLargeLevel = 8;

  Recursion(Memo& memo, ThreadPool& pool);

  // The result of a square whose children the caller keeps alive: a square of half its side.
  // Nothing if a thread would have to compute more than `most_squares`.
  std::optional<Id> result(const Kernel& kernel, const Step& step, const Quad& square,
                           std::uint64_t most_squares);

  // They hold the counts and the samples of the last call. The first is the caller's own thread.
  [[nodiscard]] std::deque<Worker>& workers() { return workers_; }

  // The parts of the recursion, for a StepVariant or another walk to build on. In each, the ids
  // within `squares` must be rooted, and so must the array of results.

  // A caller who does not begin with result() calls this first.
  void start_jump(const Kernel& kernel, std::uint64_t most_squares);
  // Answers from the memo what it can, and computes each other square once.
  void solve(Worker& worker, const Step& step, std::span<const Quad> squares, Id* results);
  // Stages 1 and 2. Returns the four quarters of each result, which are rooted by the frame.
  std::span<Quad> both_stages(Worker& worker, Worker::Frame& frame, const Step& step,
                              std::span<const Quad> squares);

 private:
  [[nodiscard]] std::size_t shares_for(const Worker& worker, const Step& step,
                                       std::size_t count) const;
  void compute_in_chunks(Worker& worker, const Step& step, std::span<const Quad> squares,
                         std::size_t shares, Id* results);
  void compute(Worker& worker, const Step& step, std::span<const Quad> squares, Id* results);
  void compute_base_cases(Worker& worker, const Step& step, std::span<const Quad> squares,
                          Id* results);

  Memo* memo_;
  ThreadPool* pool_;
  std::deque<Worker> workers_;
  const Kernel* kernel_ = nullptr;
};

}  // namespace hashlife
