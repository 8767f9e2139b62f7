#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/bigint.h"

namespace hashlife {

// The generations that a request asks for, such as "0,+256,1..1e12:x10". Ranges are never
// expanded, so a trillion generations cost no more to hold than one.
class Generations {
 public:
  struct Range {
    BigInt first;
    BigInt last;
    BigInt step = 1;
    bool geometric = false;  // `step` is a factor, not a stride.
    bool relative = false;   // Counted from the pattern's own generation.
  };

  // Gives each generation once, in rising order.
  class Cursor {
   public:
    Cursor(const Generations& generations, BigInt own);

    std::optional<BigInt> next();

   private:
    [[nodiscard]] BigInt origin(const Range& range) const { return range.relative ? own_ : 0; }

    BigInt own_;
    std::multimap<BigInt, Range> unfinished_;  // By the next generation of each.
  };

  // Each list holds items between commas. No list at all means the pattern as loaded. Throws
  // Failure::kUsage.
  explicit Generations(const std::vector<std::string>& lists);
  Generations() : Generations(std::vector<std::string>()) {}

  // For a pattern that stands at generation `own`. The cursor throws at one that is before that.
  [[nodiscard]] Cursor from(const BigInt& own) const { return {*this, own}; }

  // From the lowest number to the highest, as typed.
  [[nodiscard]] BigInt span() const;

 private:
  std::vector<Range> ranges_;
};

}  // namespace hashlife
