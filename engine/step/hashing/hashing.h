#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "engine/step/hashing/recursion.h"
#include "engine/tree/tree.h"

namespace hashlife {

// Takes a tree through any number of generations in one call of the recursion.
class Hashing {
 public:
  Hashing(Store& store, ThreadPool& pool);

  static constexpr std::uint64_t kUnlimited = std::uint64_t{1} << 62;

  // Throws Overrun if a thread would compute more than `most_squares`.
  Tree jump(const Tree& tree, const Kernel& kernel, const BigInt& generations,
            std::uint64_t most_squares = kUnlimited);

  // For the jumps that follow. It changes only their cost.
  void set_streams(AxisSet axes) { streams_ = axes; }

  [[nodiscard]] Work work() const { return recursion_.work(); }

 private:
  // With whether it starts on an odd generation.
  using StepKey = std::tuple<BigInt, Step::Lean, bool>;

  void adopt(const Rule& rule);
  Memo::Tag tag_for(const StepKey& key);

  Memo memo_;
  Recursion recursion_;
  std::optional<Rule> rule_;  // Whose results the memo holds.
  std::map<StepKey, Memo::Tag> tags_;
  Charge tag_bytes_;
  Step::Lean lean_ = Step::Lean::kNorthWest;
  AxisSet streams_;
};

}  // namespace hashlife
