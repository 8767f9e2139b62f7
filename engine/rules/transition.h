#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <variant>
#include <vector>

// What becomes of a cell, in the forms that the kernels take.
namespace hashlife {

inline constexpr int kMostStates = 256;

// A rule that asks only which cells of the 3x3 block are live.
struct BlockRule {
  // A block is read row by row: the north-western cell is bit 8, and the south-eastern bit 0.
  static constexpr unsigned kCentre = 0b000'010'000;
  static constexpr unsigned kMoore = 0b111'101'111;
  static constexpr unsigned kHexagonal = 0b110'101'011;
  static constexpr unsigned kVonNeumann = 0b010'101'010;
  static constexpr unsigned kFull = kMoore | kCentre;

  // Bit n of `birth` or `survival` is set if a cell with n live neighbours is born, or survives.
  static BlockRule totalistic(unsigned birth, unsigned survival, unsigned neighbours = kMoore);

  // The same rule restated for cells that record whether they differ from the background. `now` and
  // `next` say whether the background is live in this generation and in the next. This keeps a
  // pattern finite under B0.
  [[nodiscard]] BlockRule against_backgrounds(bool now, bool next) const;

  // For each block, whether its centre is live in the next generation. Only in a two-state rule may
  // the empty block give birth.
  std::bitset<512> lives;
  // The neighbours that `lives` may depend on. Under History, state 6 kills only these neighbours.
  unsigned neighbours = kMoore;
  // Whether any states above 1 are those of a History rule, rather than of a Generations rule.
  bool history = false;
};

// Larger than Life: a rule that counts the cells of state 1 in a wide shape, its centre included.
// Each place and each state may have a weight of its own. Any higher states are those of a
// Generations rule.
struct WideRule {
  // Up to this range, a shape without weights is counted in bytes, by its `columns`.
  static constexpr int kLongestByteRange = 16;
  static constexpr int kMostSums = 4;

  struct Offset {
    int dx;
    int dy;
  };
  struct Tap {
    int dx;
    int dy;
    int weight;
  };

  [[nodiscard]] int weight_at(int dx, int dy) const {
    return std::max(std::abs(dx), std::abs(dy)) > range
               ? 0
               : weights[(dy + range) * (2 * range + 1) + dx + range];
  }
  // Sets `columns`, `sums`, `taps` and `reach` from the rest.
  void plan_counting();

  // A part of the shape: the cells from `top` to `bottom` in column `dx`.
  struct Column {
    int dx;
    int top;
    int bottom;
  };
  // An interval of counts, with both ends included.
  struct Counts {
    int least;
    int most;
  };
  struct Phase {
    std::vector<Counts> birth;
    std::vector<Counts> survival;
  };

  int range = 1;
  int states = 2;
  std::vector<std::int16_t> weights;                     // For the square within range, row by row.
  std::array<std::int8_t, kMostStates> values = {0, 1};  // What each state counts for.
  std::vector<Column> columns;
  // Any other rule is counted from running sums. The cells are summed along each of `sums` in turn,
  // and a count is then a few `taps` of the result: four for a square of any size.
  std::vector<Offset> sums;
  std::vector<Tap> taps;
  // No cell is born further than this from a box that holds the pattern.
  int reach = 1;
  // The rule for even and for odd generations. Under B0 they step the cells that differ from the
  // background.
  std::array<Phase, 2> phases;
  // Whether the background is dead and live in turn.
  bool blinks = false;
};

// The work of advancing a rectangle of cells, a byte each, by one generation. `from` and `to` point
// to its top-left cell in two separate arrays, which must hold only valid states. Each array must
// have a margin as wide as the rule's range all around the rectangle, and kSlack more bytes at its
// ends, as kernels work in whole vectors.
struct CellPass {
  static constexpr std::ptrdiff_t kSlack = 64;

  const std::uint8_t* from;
  // A kernel may also write meaningless but valid states between the rows of `to`, and up to kSlack
  // bytes after the last row.
  std::uint8_t* to;
  std::ptrdiff_t stride;
  std::ptrdiff_t width;
  std::ptrdiff_t height;
};

// A rectangle of cells, a byte each, at a place on the plane. All around it is empty.
struct CellWindow {
  std::uint8_t* cells = nullptr;
  std::ptrdiff_t stride = 0;
  std::ptrdiff_t x = 0;
  std::ptrdiff_t y = 0;
  std::ptrdiff_t width = 0;
  std::ptrdiff_t height = 0;
};

class CellRule;

using Transition = std::variant<BlockRule, WideRule, std::shared_ptr<const CellRule>>;

}  // namespace hashlife
