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
    BigInt divisor = 1;      // Of a factor that has decimals.
    bool strided = false;    // The user gave a step.
    bool relative = false;   // Counted from the pattern's own generation.
  };

  // Gives each generation once, in rising order.
  class Cursor {
   public:
    Cursor(const Generations& generations, BigInt own);

    std::optional<BigInt> next();
    // Whether that is the generation that next() will give.
    [[nodiscard]] bool comes_to(const BigInt& generation) const {
      return !unfinished_.empty() && unfinished_.begin()->first == generation;
    }
    // Passes over those before that generation.
    void skip_to(const BigInt& generation);
    // The last of all that are left, if any are.
    [[nodiscard]] std::optional<BigInt> last() const;

   private:
    [[nodiscard]] BigInt origin(const Range& range) const { return range.relative ? own_ : 0; }

    BigInt own_;
    std::multimap<BigInt, Range> unfinished_;  // By the next generation of each.
  };

  // Parses lists of items that are separated by commas. With no list at all, the only generation is
  // the pattern's own. Throws Failure::kUsage.
  explicit Generations(const std::vector<std::string>& lists);
  Generations() : Generations(std::vector<std::string>()) {}

  // Returns a cursor for a pattern that is at generation `own`. The cursor throws if it comes to an
  // earlier generation.
  [[nodiscard]] Cursor from(const BigInt& own) const { return {*this, own}; }

  // Without those after `last`, which must be one of them, for a pattern at generation `own`.
  [[nodiscard]] Generations up_to(const BigInt& last, const BigInt& own) const;

  [[nodiscard]] const std::vector<Range>& ranges() const { return ranges_; }
  // The highest number in the lists minus the lowest, with no regard to whether they are relative.
  [[nodiscard]] BigInt span() const;

 private:
  std::vector<Range> ranges_;
};

// Parses a number with an optional minus sign, in any form that a generation may have, such as 1e9.
std::optional<BigInt> parse_number(const std::string& text);

}  // namespace hashlife
