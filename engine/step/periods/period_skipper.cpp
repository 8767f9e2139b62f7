#include "engine/step/periods/period_skipper.h"

#include <algorithm>
#include <span>

#include "engine/core/error.h"
#include "engine/step/periods/ship_probe.h"
#include "engine/tree/edit.h"
#include "engine/tree/parts.h"

namespace hashlife {
namespace {

// A jump earns the search its own work again if the goal is this many doublings away.
constexpr double kDoublingsForEqualShare = 3;
constexpr double kLargestShare = 8;
constexpr int kLeastDoublings = 3;
// For a pattern that stays in place. Digests take about as long again.
constexpr double kSmallShare = 1.0 / 32;

// An oscillator's edges seldom move this far together.
constexpr int kLeastMove = 8;

// In squares. Runs below the first are over before a search could help.
constexpr double kLeastWork = 20000;
constexpr double kStepCost = 100;

// A search starts over from a later generation now and then, as the pattern may have settled since.
constexpr double kRestartGrowth = 64;

}  // namespace

bool PeriodSkipper::try_tips(Tree& tree, BigInt& left) {
  constexpr std::int64_t kLeastPeriods = 4;
  constexpr std::int64_t kLongest = 1024;
  const std::int64_t longest =
      std::min(left / kLeastPeriods, BigInt(kLongest)).to_int64().value_or(0);
  if (over_ || kernel_.blinks() || longest < kLongest / 16 || std::exchange(tried_tips_, true))
    return false;
  try {
    const auto period = period_of_tips(tree, *hashing_, kernel_, longest);
    if (!period) return false;
    const BigInt part = left - (left - 1) / *period * *period;
    const Tree partway = hashing_->jump(tree, kernel_, part);
    const auto move = displacement(
        tree, part == *period ? partway : hashing_->jump(partway, kernel_, *period - part));
    if (!move) return false;
    whole_ = {*period, *move};
    over_ = true;
    tree = partway;
    left -= part;
  } catch (const Error& error) {
    if (error.failure() != Failure::kMemory) throw;
  }
  return over_;
}

void PeriodSkipper::follow(const Tree& tree, const BigInt& length, std::uint64_t work,
                           const BigInt& left) {
  done_ += length;
  work_ += static_cast<double>(work);
  const int doublings = left.bit_width() - done_.bit_width() - kLeastDoublings;
  if (over_ || work_ < kLeastWork || doublings <= 0) return;
  try {
    measure(tree);
    if (trend_ == Trend::kGrows || (!parts_.empty() && solved_parts_ == parts_.size())) return;
    const double share = std::min(doublings / kDoublingsForEqualShare, kLargestShare);
    credit_ += static_cast<double>(work) * (trend_ == Trend::kTravels ? share : kSmallShare);
    if (credit_ < kLeastWork / 4) return;
    if (parts_.empty() || work_ > kRestartGrowth * work_at_start_) start_search(tree);
    search(tree);
  } catch (const Error& error) {
    if (error.failure() != Failure::kMemory) throw;
    give_up();
  }
}

void PeriodSkipper::skip(Tree& tree, BigInt& left) {
  if (!parts_.empty() && solved_parts_ == parts_.size()) skip_parts(tree, left);
  if (!whole_) return;
  const BigInt periods = left / whole_->period;
  tree = tree.moved(whole_->move.dx * periods, whole_->move.dy * periods);
  left -= periods * whole_->period;
}

void PeriodSkipper::skip_parts(Tree& tree, BigInt& left) {
  const BigInt elapsed = done_ - done_at_start_;
  BigInt end = elapsed + left;
  std::int64_t longest = 0;
  for (const Part& part : parts_) {
    longest = std::max(longest, part.motion.period);
    for (const Part& other : std::span(parts_).first(&part - parts_.data())) {
      end = std::min(end,
                     time_apart(part.motion, other.motion, kernel_.rule().range()).value_or(end));
    }
  }
  const bool may_meet = end < elapsed + left;
  if (end - elapsed > longest) {
    Tree all(tree.store());
    for (const auto& [cells, motion] : parts_) {
      const BigInt periods = end / motion.period;
      const BigInt rest = end - periods * motion.period;
      all = united(all, (rest == 0 ? cells : hashing_->jump(cells, kernel_, rest))
                            .moved(motion.move.dx * periods, motion.move.dy * periods));
    }
    tree = all;
    left -= end - elapsed;
    done_ += end - elapsed;
  }
  if (!may_meet) return;
  parts_.clear();
  trend_ = Trend::kGrows;
}

void PeriodSkipper::give_up() {
  search_.reset();
  counter_.reset();
  parts_.clear();
  over_ = true;
}

// Measured as the generation doubles. The pattern travels if its parts have hardly grown, and
// opposite edges of the largest have moved the same way.
void PeriodSkipper::measure(const Tree& tree) {
  const int bits = done_.bit_width();
  if (bits < measure_at_bits_) return;
  // The box of a deep tree is dear.
  measure_at_bits_ = bits + 1 + bits / 16;
  const std::vector<Rect> before = std::exchange(boxes_, far_apart_boxes(tree));
  const auto size = [](const std::vector<Rect>& boxes) {
    BigInt sum;
    for (const Rect& box : boxes) sum += box.width + box.height;
    return sum;
  };
  trend_ = Trend::kGrows;
  if (before.empty() || boxes_.empty() ||
      size(boxes_) - size(before) > (size(before) >> 4) + kLeastMove)
    return;
  const auto moved = [&](BigInt Rect::*start, BigInt Rect::*side) {
    const BigInt near = boxes_.front().*start - before.front().*start;
    const BigInt far = near + boxes_.front().*side - before.front().*side;
    return std::min(near, far) > kLeastMove || std::max(near, far) < -kLeastMove;
  };
  trend_ = moved(&Rect::x, &Rect::width) || moved(&Rect::y, &Rect::height) ? Trend::kTravels
                                                                           : Trend::kStays;
}

// Under a blinking background the parts could end up on different parities, so it stays whole.
void PeriodSkipper::start_search(const Tree& tree) {
  search_.reset();
  parts_.clear();
  if (!counter_) counter_.emplace(tree.store());
  for (const Rect& box : kernel_.blinks() ? std::vector{tree.square()} : far_apart_boxes(tree)) {
    parts_.push_back({unpadded(cropped(tree, box)), {}});
  }
  solved_parts_ = 0;
  done_at_start_ = done_;
  work_at_start_ = work_;
}

void PeriodSkipper::search(const Tree& tree) {
  const int unit = kernel_.blinks() ? 2 : 1;
  while (credit_ > 0 && solved_parts_ < parts_.size()) {
    if (!search_) {
      search_.emplace(parts_[solved_parts_].cells,
                      [this](const Tree& cells) { return shape_print(*counter_, cells); });
    }
    const std::uint64_t before = hashing_->work().squares;
    const auto period = search_->step([&](const Tree& from, std::int64_t generations) {
      return hashing_->jump(from, kernel_, generations * unit);
    });
    if (period) note_period(tree, *period * unit);
    credit_ -= static_cast<double>(hashing_->work().squares - before) + kStepCost;
  }
}

// If the cells do not confirm it, the search starts over from a later generation.
void PeriodSkipper::note_period(const Tree& tree, std::int64_t period) {
  constexpr std::int64_t kLooks = 32;
  search_.reset();
  if (parts_.size() == 1) {
    parts_.clear();
    const auto move = displacement(tree, hashing_->jump(tree, kernel_, period));
    if (move) whole_ = {period, *move};
    over_ = move.has_value();
    return;
  }
  Part& part = parts_[solved_parts_];
  const auto motion = motion_of(part.cells, period, kernel_.rule().range(), kLooks,
                                [&](const Tree& from, std::int64_t generations) {
                                  return hashing_->jump(from, kernel_, generations);
                                });
  if (!motion) return parts_.clear();
  part.motion = *motion;
  ++solved_parts_;
}

}  // namespace hashlife
