#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "engine/step/hashing/hashing.h"
#include "engine/step/periods/motion.h"

namespace hashlife {

// A pattern that repeats is solved for all time, and so is one whose parts each repeat, for as long
// as they stay apart. While a pattern does not grow, this spends work on finding those periods. The
// memo soon learns a short period in one place, so that gets little. But a large spaceship meets
// the grid at ever new offsets, so it gets the more, the farther off the goal is.
class PeriodSkipper {
 public:
  // The kernel is for even generations.
  PeriodSkipper(Hashing& hashing, const Kernel& kernel) : hashing_(&hashing), kernel_(kernel) {}

  // Once, before the first jump. If the pattern's tips give its period away, this also takes `tree`
  // through the part of `left` that is no whole period, and returns true.
  bool try_tips(Tree& tree, BigInt& left);

  // Follows each stretch of the run: `length` generations that cost `work` squares and led to
  // `tree`.
  void follow(const Tree& tree, const BigInt& length, std::uint64_t work, const BigInt& left);

  // Moves `tree` on by as much of `left` as the known periods allow, and takes that off.
  void skip(Tree& tree, BigInt& left);

  // Lets go of the search's memory for good.
  void give_up();

 private:
  enum class Trend : std::uint8_t { kGrows, kStays, kTravels };

  // As it was when the search started.
  struct Part {
    Tree cells;
    Motion motion;
  };

  void measure(const Tree& tree);
  void start_search(const Tree& tree);
  void search(const Tree& tree);
  void note_period(const Tree& tree, std::int64_t period);
  void skip_parts(Tree& tree, BigInt& left);

  Hashing* hashing_;
  Kernel kernel_;
  BigInt done_;
  double work_ = 0;
  bool tried_tips_ = false;
  bool over_ = false;

  int measure_at_bits_ = 0;
  std::vector<Rect> boxes_;
  Trend trend_ = Trend::kGrows;

  std::optional<CellCounter> counter_;
  std::optional<PeriodSearch> search_;  // For the first part that is not solved.
  std::vector<Part> parts_;
  std::size_t solved_parts_ = 0;
  BigInt done_at_start_;
  double work_at_start_ = 0;
  double credit_ = 0;

  std::optional<Motion> whole_;  // Once it is confirmed. It has no envelope.
};

}  // namespace hashlife
