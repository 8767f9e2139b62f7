#pragma once

#include "engine/step/dense/tile_field.h"
#include "engine/step/policy/policy.h"
#include "engine/step/policy/thresholds.h"
#include "engine/step/way/costs.h"

namespace hashlife::policy {

// In chaos the memo stops hitting, and hashing is pure cost. This decides when to step dense tiles
// or rows instead, and when to come back.
class TileSwitch {
 public:
  // Nothing if it is hashing's turn.
  std::optional<Order> next(const Situation& now) {
    if (debt_ > 0 || now.left < kShortestWithTiles) return std::nullopt;
    // The edges of a grid would cut rows into short stretches, each of which builds the whole tree.
    if (now.kernel.wolfram() && !now.kernel.rule().grid().bounded()) return rows(now);
    // Lists of cells cannot tell what hashing would spend, so they must have seen it.
    if (!now.kernel.bitwise() && !(now.kernel.cell_by_cell() && hashing_rate_)) return std::nullopt;
    if (!winning_ && !looks_promising(now)) return std::nullopt;
    denser_than_tree_ = now.kernel.bitwise();
    stretch_ = {.rounds_left = now.left.approximately() / TileField::kRoundGenerations,
                .gap = now.gap};
    // In a series, each stretch leaves a whole dead tree behind, and the memo has nothing to lose.
    return Order{.way = Way::kTiles,
                 .limit = now.left,
                 .collect_first = winning_,
                 .judge = std::bind_front(&TileSwitch::judge, this)};
  }

  void note_jump(const Outcome& jump) {
    const Work& work = jump.work;
    debt_ = std::max(debt_ - work.cost, 0.0);
    chaos_ = static_cast<double>(work.base_cases) > kChaosShare * static_cast<double>(work.squares)
                 ? chaos_ + work.cost
                 : 0;
    hashing_rate_ = work.cost / jump.generations.approximately();
    if (debt_ == 0 && std::exchange(yielded_, false)) winning_ = chaos_ > 0;
  }

  // For tiles that lost their trial, did not apply, or did not fit in memory. False if they were
  // ahead, since chaos takes still more room as a tree.
  bool note_failure() {
    if (debt_ == 0)
      debt_ = spent_ / kHashingTurnShare + kConversionsBeforeRetrial * costs::kTileSetUp;
    chaos_ = 0;
    return !(std::exchange(winning_, false) && denser_than_tree_);
  }

  // For a jump that did not fit in memory. True if tiles had merely given hashing a turn, and now
  // take over again.
  bool take_over() {
    if (!std::exchange(yielded_, false)) return false;
    debt_ = 0;
    return winning_ = true;
  }

 private:
  // What the rounds of one stretch have shown.
  struct Rounds {
    double rounds_left = 0;
    double gap = 0;
    std::int64_t rounds = 0;
    double conversion = 0;
    double cost = 0;
    double saved = 0;        // Against what hashing would have spent.
    double saving_rate = 0;  // For a round, smoothed.
    double early_cost = 0;   // Of the trial round.
  };

  // Under Wolfram's rules, all that changes lies in a few rows, which tiles would mostly waste.
  [[nodiscard]] std::optional<Order> rows(const Situation& now) const {
    if (chaos_ < costs::kTileSetUp) return std::nullopt;
    const Rect box = now.pattern.box();
    const double width = (box.width + now.left).approximately();
    const double cost = costs::kRowCell * width * (box.height + now.left).approximately();
    const bool pays = *hashing_rate_ > costs::kRowCell * box.width.approximately() &&
                      now.left * kRowsLeftPart >= box.height;
    if (!pays || cost > chaos_ * kRowsPerChaos) return std::nullopt;
    const double rebuilding = costs::kRowCell * (box.width * box.height).approximately();
    return Order{Way::kRows, now.left, std::max(now.gap, kRebuildsPerRowStretch * rebuilding)};
  }

  // Either hashing has lately spent far more on chaos than a trial costs, or nothing is known yet
  // and the pattern is large, with leaves that hardly repeat. The count ends early on a pattern
  // that is neither.
  [[nodiscard]] bool looks_promising(const Situation& now) const {
    if ((hashing_rate_ && chaos_ < costs::kTileSetUp) ||
        now.pattern.level() > TileField::kHighestLevel)
      return false;
    const double rest = hashing_rate_.value_or(0) * now.left.approximately();
    const double small_trial =
        rest > kCostOutOfReach ? 0 : std::min(chaos_ * kSmallTrialPartOfChaos, kSmallTrialCost);
    const double affordable =
        std::min(std::max(chaos_ * kTrialPartOfChaos, small_trial), rest * kTrialPartOfRest) -
        costs::kTileSetUp;
    const auto promising = [&](const PatternProbe::Leaves& leaves) {
      return hashing_rate_ ? leaves.count * kTrialCostPerLeaf < affordable
                           : leaves.repeats <= leaves.count * kMostRepeatShare + kFewRepeats;
    };
    const PatternProbe::Leaves leaves = now.pattern.leaves(promising);
    return promising(leaves) && (hashing_rate_ || leaves.count >= kLeastFreshLeaves);
  }

  Order::Verdict judge(const TileRound& round) {
    auto& [rounds_left, gap, rounds, conversion, cost, saved, saving_rate, early_cost] = stretch_;
    if (++rounds == 1) {
      chaos_ = 0;
      conversion = costs::of_tile_conversion(round.sites);
      spent_ += conversion;
      saved = -conversion;
    }
    --rounds_left;
    cost += round.cost;
    spent_ += round.cost;
    const double weight = round.cost < round.sites * kFrontCostPerSite ? kFrontNoveltyWeight : 1;
    const double hashing = round.novel_cost
                               ? *round.novel_cost * weight
                               : hashing_rate_.value_or(0) * TileField::kRoundGenerations;
    const double saving = hashing - round.cost;
    saved += saving;
    saving_rate += (saving - saving_rate) / static_cast<double>(std::min(rounds, kRoundsToSmooth));

    if (rounds == kTrialRound) early_cost = round.cost;
    const bool lost_trial = rounds == kTrialRound && hashing_rate_ &&
                            *hashing_rate_ * TileField::kRoundGenerations < round.cost;
    const bool calm =
        rounds >= kRoundsToSmooth && -saving_rate * rounds_left > round.sites * costs::kSiteWarmUp;
    // A series has few rounds left in each stretch, so there the turn is given at the first.
    const double this_turn = spent_ - spent_at_turn_;
    const bool steady = round.cost * rounds_left > kCostOutOfReach &&
                        round.cost > early_cost * kSteadyActivity &&
                        saving_rate < round.cost * kSteadySaving;
    const bool turn_over =
        this_turn >
            std::max(spent_at_turn_,
                     (steady ? kConversionsIfSteady : kConversionsBeforeFirstTurn) * conversion) &&
        (round.cost * rounds_left * kHashingTurnShare > this_turn || rounds == 1);
    if (lost_trial || calm || turn_over) {
      debt_ =
          kConversionsBeforeRetrial * conversion + (turn_over ? this_turn * kHashingTurnShare : 0);
      spent_at_turn_ = spent_;
      yielded_ = !lost_trial && !calm;
      winning_ = false;
      return lost_trial ? Order::Verdict::kAbandon : Order::Verdict::kStop;
    }
    winning_ = saved > 0;
    const bool long_enough =
        cost >= std::max(gap, kConversionsPerStretch * round.sites * costs::kSiteConversion);
    return long_enough ? Order::Verdict::kStop : Order::Verdict::kGoOn;
  }

  bool denser_than_tree_ = false;  // Tiles are, in chaos, but an array of cells is not.
  Rounds stretch_;
  std::optional<double> hashing_rate_;  // The cost of a generation in the last jump.
  double chaos_ = 0;          // The cost of the latest run of jumps that were spent on chaos.
  bool winning_ = false;      // Tiles were ahead at the end of their last stretch, and go on.
  bool yielded_ = false;      // Tiles were ahead when they gave hashing its turn.
  double debt_ = 0;           // The hashing that is to be done before tiles are tried again.
  double spent_ = 0;          // On tiles, in all.
  double spent_at_turn_ = 0;  // The same when hashing last had a turn.
};

}  // namespace hashlife::policy
