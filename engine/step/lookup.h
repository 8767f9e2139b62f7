#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "engine/step/memo.h"
#include "engine/step/worker.h"

// A batch's dealings with the memo. Whether a square is empty, known or a repeat is as good as
// random, so these loops advance their counters by arithmetic and do not branch.
namespace hashlife {

// The squares of a batch that the memo could not answer.
class Misses {
 public:
  Misses(Worker::Frame& frame, std::size_t batch_size)
      : probes_(frame.scratch<Probe>(batch_size + kLookAhead)),
        misses_(frame.scratch<Miss>(batch_size)) {}

  // Fills in the results that the memo has.
  template <bool kShared>
  void look_up(const Memo::View& memo, std::span<const Quad> squares, Id* results, bool count_hits) {
    std::size_t probes = 0;
    for (std::size_t i = 0; i < squares.size(); ++i) {
      const Memo::Key key = Memo::Key::of(squares[i]);
      probes_[probes] = {key, memo.bucket(key.hash), static_cast<std::uint32_t>(i)};
      probes += squares[i].empty() ? 0 : 1;
    }
    for (std::size_t i = 0; i < std::min(probes, kLookAhead); ++i) {
      __builtin_prefetch(probes_[i].bucket);
    }
    std::size_t count = 0;
    for (std::size_t i = 0; i < probes; ++i) {
      const Probe& probe = probes_[i];
      __builtin_prefetch(probes_[std::min(i + kLookAhead, probes - 1)].bucket);
      const bool hit = Memo::View::find<kShared>(*probe.bucket, probe.key, results[probe.position], count_hits);
      misses_[count] = {static_cast<std::uint16_t>(probe.position),
                        static_cast<std::uint16_t>(probe.key.hash >> 51)};
      count += hit ? 0 : 1;
    }
    count_ = count;
  }

  [[nodiscard]] std::size_t count() const { return count_; }

  // Lists the missed squares, nearly always once each, in the space that the probes took.
  std::span<const Quad> distinct(Worker& worker, std::span<const Quad> squares) {
    auto* distinct = static_cast<Quad*>(static_cast<void*>(probes_));
    std::size_t count = 0;
    for (Miss& miss : std::span(misses_, count_)) {
      const Quad square = squares[miss.position];
      std::uint16_t& last_seen = worker.last_seen[miss.place];
      distinct[count] = square;
      const std::size_t twin = std::min<std::size_t>(last_seen, count);
      const std::size_t place = count ^ ((count ^ twin) & (0 - static_cast<std::size_t>(distinct[twin] == square)));
      last_seen = miss.place = static_cast<std::uint16_t>(place);
      count += place == count ? 1 : 0;
    }
    return {distinct, count};
  }

  // Gives each miss the result of its distinct square.
  void answer(const Id* distinct_results, Id* results) const {
    for (const Miss& miss : std::span(misses_, count_)) {
      results[miss.position] = distinct_results[miss.place];
    }
  }

 private:
  // Enough loads in flight to keep the memory busy.
  static constexpr std::size_t kLookAhead = 24;

  struct alignas(16) Probe {
    Memo::Key key;
    Memo::Bucket* bucket;
    std::uint32_t position;
  };
  struct Miss {
    std::uint16_t position;  // In the batch.
    std::uint16_t place;     // First in Worker::last_seen, then among the distinct squares.
  };

  Probe* probes_;
  Miss* misses_;
  std::size_t count_ = 0;
};

template <bool kShared>
void remember(const Memo::View& memo, std::span<const Quad> squares, const Id* results) {
  for (const Quad& square : squares) __builtin_prefetch(memo.bucket(Memo::Key::of(square).hash), 1);
  for (std::size_t i = 0; i < squares.size(); ++i) {
    const Memo::Key key = Memo::Key::of(squares[i]);
    Memo::View::insert<kShared>(*memo.bucket(key.hash), key, results[i]);
  }
}

}  // namespace hashlife
