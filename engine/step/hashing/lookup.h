#pragma once

#include <cstdint>
#include <span>

#include "engine/step/hashing/memo.h"
#include "engine/step/hashing/worker.h"

// A batch's dealings with the memo.
namespace hashlife {

// The squares of a batch that the memo could not answer.
class Misses {
 public:
  // Fills in the results that the memo has.
  Misses(Worker& worker, Worker::Frame& frame, Memo::Tag tag, int level,
         std::span<const Quad> squares, Id* results);

  // The missed squares, nearly always once each.
  [[nodiscard]] std::span<const Quad> distinct() const { return distinct_; }

  // Gives each miss the result of its distinct square.
  void answer(const Id* distinct_results, Id* results) const {
    for (const Miss& miss : misses_) results[miss.position] = distinct_results[miss.place];
  }

  struct Miss {
    std::uint16_t position;  // In the batch.
    std::uint16_t place;     // Among the distinct squares.
  };

 private:
  std::span<Miss> misses_;
  std::span<const Quad> distinct_;
};

// May pause, so the results must be rooted.
void remember(Worker& worker, Memo::Tag tag, int level, std::span<const Quad> squares,
              const Id* results);

}  // namespace hashlife
