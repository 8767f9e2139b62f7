#pragma once

#include <cstdint>
#include <numeric>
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
  [[gnu::noinline]] FirstStage(Worker& worker, Worker::Frame& frame, std::span<const Quad> squares,
                               Quad* room, bool use_links)
      : slots_(&worker.store().table<Quad>().slot_of(kEmpty)),
        squares_(squares),
        room_(room),
        use_links_(use_links),
        corners_(frame.ids(4 * squares.size())) {
    const Slot<Quad>* const cells = slots_;
    Id* const corners = corners_;
    auto* const unlinked = frame.scratch<std::uint16_t>(4 * squares.size());
    worker.store().prefetch_children(squares);

    std::size_t count = 0;
    for (std::size_t i = 0; i < squares.size(); ++i) {
      const std::array children = {cells + squares[i].nw, cells + squares[i].ne,
                                   cells + squares[i].sw, cells + squares[i].se};
      const auto nine = nine_windows(children[0]->value, children[1]->value, children[2]->value,
                                     children[3]->value);
      // North, west, east, south, and then the middle.
      Quad* inner = room + 5 * i;
      inner[0] = nine[1];
      inner[1] = nine[3];
      inner[2] = nine[5];
      inner[3] = nine[7];
      inner[4] = nine[4];
#pragma GCC unroll 4
      for (std::size_t at = 4 * i; at < 4 * i + 4; ++at) {
        const Id link = children[at - 4 * i]->link.load(std::memory_order_acquire);
        corners[at] = link;
        unlinked[count] = static_cast<std::uint16_t>(at);
        count += link == kNoLink ? 1 : 0;
      }
    }
    if (!use_links) {
      count = 4 * squares.size();
      std::iota(unlinked, unlinked + count, 0);
    }
    unlinked_ = {unlinked, count};
    Quad* next = room + 5 * squares.size();
    for (const std::size_t at : unlinked_) {
      *next++ = corner(at).value;
      corners[at] = kEmpty;
    }
    results_ = frame.ids(unsolved().size());
  }

  [[nodiscard]] std::span<const Quad> unsolved() const {
    return {room_, 5 * squares_.size() + unlinked_.size()};
  }
  // The caller writes their results here, and then calls regroup().
  [[nodiscard]] Id* results() const { return results_; }

  // Replaces the squares in `room` with the four overlapping groups of each nine results.
  // Each square's nine results lie in two vectors and one more id. Shuffles put them side by side,
  // and then pick the four groups:
  //
  //   outer = NW NE SW SE      north  = NW N NE W       NW N     N NE
  //   edges =  N  W  E  S  ->  centre =  W M  E M  ->    W M     M  E
  //   middle =  M              south  = SW E SE S
  //                                                      W M     M  E
  //                                                     SW S     S SE
  [[gnu::noinline]] void regroup() {
    const Id* result = results_ + 5 * squares_.size();
    for (const std::size_t at : unlinked_) {
      corners_[at] = *result++;
      if (use_links_) corner(at).link.store(corners_[at], std::memory_order_release);
    }
    const Id* corners = corners_;
    const Id* inner = results_;
    for (Quad *four = room_, *end = room_ + 4 * squares_.size(); four != end;
         four += 4, corners += 4, inner += 5) {
      const auto outer = std::bit_cast<Ids>(quad_at(corners));
      const auto edges = std::bit_cast<Ids>(quad_at(inner));
      const Ids middle = Ids{} + inner[4];
      const Ids north = __builtin_shufflevector(outer, edges, 0, 4, 1, 5);  // NW N NE W
      const Ids south = __builtin_shufflevector(outer, edges, 2, 6, 3, 7);  // SW E SE S
      const Ids centre = __builtin_shufflevector(__builtin_shufflevector(edges, edges, 1, 2, 1, 2),
                                                 middle, 0, 4, 1, 5);  // W M E M
      four[0] = std::bit_cast<Quad>(__builtin_shufflevector(north, centre, 0, 1, 4, 5));
      four[1] = std::bit_cast<Quad>(__builtin_shufflevector(north, centre, 1, 2, 5, 6));
      four[2] = std::bit_cast<Quad>(__builtin_shufflevector(centre, south, 0, 1, 4, 7));
      four[3] = std::bit_cast<Quad>(__builtin_shufflevector(centre, south, 1, 2, 7, 6));
    }
  }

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
