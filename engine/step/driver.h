#pragma once

#include <map>
#include <optional>
#include <utility>

#include "engine/step/recursion.h"
#include "engine/tree/tree.h"

namespace hashlife {

// Advances trees by any number of generations. In mid-jump no one generation exists as a whole, so
// the driver goes in jumps that double while they stay cheap, with a whole tree after each.
class Driver {
 public:
  Driver(Store& store, std::size_t threads);

  Tree advance(Tree tree, const Kernel& kernel, const BigInt& generations);

  [[nodiscard]] std::uint64_t computed() const { return recursion_.computed(); }

 private:
  void adopt(const Rule& rule);
  Tree jump(const Tree& tree, const Kernel& kernel, const BigInt& generations);
  Memo::Tag tag_for(const BigInt& generations, Step::Lean lean);

  Memo memo_;
  Crew crew_;
  Recursion recursion_;
  std::optional<Rule> rule_;  // Whose results the memo holds.
  std::map<std::pair<BigInt, Step::Lean>, Memo::Tag> tags_;
  Step::Lean lean_ = Step::Lean::kNorthWest;
};

}  // namespace hashlife
