#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <utility>

// The plane is a quadtree. A square of side 2^level is a Leaf of bits at level 4 and a Quad of four
// smaller squares above that. Equal squares are stored once, so an Id stands for a square's cells.
namespace hashlife {

using Id = std::uint32_t;

// The empty square, at every level.
inline constexpr Id kEmpty = 0;

// Set in the ids of leaves, so that a Quad's ids alone tell what it holds.
inline constexpr Id kLeafFlag = Id{1} << 31;

inline constexpr int kLeafLevel = 4;
inline constexpr int kLeafSide = 1 << kLeafLevel;

struct alignas(16) Leaf {
  // Bit x of rows[y] is the cell in column x.
  std::array<std::uint16_t, kLeafSide> rows;

  [[nodiscard]] std::array<std::uint64_t, 4> words() const {
    return std::bit_cast<std::array<std::uint64_t, 4>>(rows);
  }
  [[nodiscard]] bool empty() const { return *this == Leaf{}; }
  friend Leaf operator|(Leaf left, const Leaf& right) {
    for (std::size_t y = 0; y < kLeafSide; ++y) left.rows[y] |= right.rows[y];
    return left;
  }
  friend bool operator==(const Leaf& left, const Leaf& right) {
    const auto a = left.words();
    const auto b = right.words();
    return ((a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2]) | (a[3] ^ b[3])) == 0;
  }
};

struct Quad {
  Id nw;
  Id ne;
  Id sw;
  Id se;

  [[nodiscard]] std::array<Id, 4> children() const { return {nw, ne, sw, se}; }
  // The two northern ids as one word and the two southern ids as another, for fast comparison and
  // hashing.
  [[nodiscard]] std::array<std::uint64_t, 2> words() const {
    return std::bit_cast<std::array<std::uint64_t, 2>>(*this);
  }
  [[nodiscard]] bool empty() const { return *this == Quad{}; }
  friend bool operator==(const Quad& left, const Quad& right) {
    const auto a = left.words();
    const auto b = right.words();
    return ((a[0] ^ b[0]) | (a[1] ^ b[1])) == 0;
  }
  template <typename State>
  friend State AbslHashValue(State state, const Quad& quad) {  // NOLINT(*-identifier-naming)
    return State::combine(std::move(state), quad.words()[0], quad.words()[1]);
  }
};

inline Quad quad_at(const Id* ids) { return {ids[0], ids[1], ids[2], ids[3]}; }

static_assert(sizeof(Leaf) == 32 && sizeof(Quad) == 16);
static_assert(std::endian::native == std::endian::little);

// A Quad's four ids as a vector, so that nine_windows() takes only a few shuffles.
using Ids = Id __attribute__((vector_size(sizeof(Quad))));

// Given the four quarters of a square, returns the nine overlapping squares of a quarter's size
// that lie within it at steps of half a quarter's side. They form a 3x3 grid, listed row by row.
inline std::array<Quad, 9> nine_windows(const Quad& nw, const Quad& ne, const Quad& sw,
                                        const Quad& se) {
  const auto across = [](Ids west, Ids east) {
    return __builtin_shufflevector(west, east, 1, 4, 3, 6);
  };
  const auto down = [](Ids north, Ids south) {
    return __builtin_shufflevector(north, south, 2, 3, 4, 5);
  };
  const auto [a, b, c, d] = std::array{std::bit_cast<Ids>(nw), std::bit_cast<Ids>(ne),
                                       std::bit_cast<Ids>(sw), std::bit_cast<Ids>(se)};
  const Ids north = across(a, b);
  const Ids south = across(c, d);
  const auto quad = [](Ids ids) { return std::bit_cast<Quad>(ids); };
  return {nw, quad(north), ne, quad(down(a, c)), quad(down(north, south)), quad(down(b, d)),
          sw, quad(south), se};
}

// The indices of a 2x2 group within such a 3x3 grid, relative to the group's north-western member.
inline constexpr std::array<int, 4> kGroupOfNine = {0, 1, 3, 4};

}  // namespace hashlife
