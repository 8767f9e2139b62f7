#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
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
// Any higher states are those of a Generations rule.
struct WideRule {
  static constexpr int kLongestRange = 16;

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
  std::vector<Column> columns;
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

class CellRule;

using Transition = std::variant<BlockRule, WideRule, std::shared_ptr<const CellRule>>;

}  // namespace hashlife
