#pragma once

#include <cstdint>
#include <span>

#include "engine/step/hashing/worker.h"

namespace hashlife {

// The nine overlapping squares of each square in a batch. The four corners among them are stored
// Quads, which link to their results once those are known, so mostly just five need solving.
class FirstStage {
 public:
  // `room` takes nine Quads for each square. Links hold only plain results, so layered squares
  // must do without `use_links`.
  FirstStage(Worker& worker, Worker::Frame& frame, std::span<const Quad> squares, Quad* room,
             bool use_links);

  [[nodiscard]] std::span<const Quad> unsolved() const {
    return {room_, 5 * squares_.size() + unlinked_.size()};
  }
  // Where their results go.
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
  std::span<std::uint16_t> unlinked_;  // Places in corners_.
  Id* results_ = nullptr;
};

}  // namespace hashlife
