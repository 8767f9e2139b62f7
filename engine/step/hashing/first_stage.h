#pragma once

#include <cstdint>
#include <span>

#include "engine/step/hashing/worker.h"

namespace hashlife {

// The nine overlapping squares of each square in a batch:
//
//   NW N NE      The four corners are the square's own children. They are stored Quads, which link
//    W M E       to their results once those are known. So mostly only the five inner ones need
//   SW S SE      to be looked up in the memo.
class FirstStage {
 public:
  // `room` takes nine Quads for each square. `use_links` says that the links hold results of this
  // stage's step.
  FirstStage(Worker& worker, Worker::Frame& frame, std::span<const Quad> squares, Quad* room,
             bool use_links);

  [[nodiscard]] std::span<const Quad> unsolved() const {
    return {room_, 5 * squares_.size() + unlinked_.size()};
  }
  // The caller writes their results here, and then calls regroup().
  [[nodiscard]] Id* results() const { return results_; }

  // Replaces the squares in `room` with the four overlapping groups of each nine results.
  void regroup();

 private:
  [[nodiscard]] Slot<Quad>& corner(std::size_t at) const {
    return slots_[squares_[at / 4].children()[at % 4]];
  }

  Slot<Quad>* slots_;
  std::span<const Quad> squares_;
  Quad* room_;
  bool use_links_;
  Id* corners_;
  std::span<std::uint16_t> unlinked_;  // The places in corners_ whose results no link gave.
  Id* results_ = nullptr;
};

}  // namespace hashlife
