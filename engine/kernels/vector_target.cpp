#include "engine/kernels/vector_target.h"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>

// On x86-64, compile only the targets that vector_targets() can detect. On other processors,
// compile only the target that the compiler's flags select.
#if defined(__x86_64__)
#define HWY_DISABLED_TARGETS (HWY_SSE4 | (HWY_AVX3 - 1))
#else
#define HWY_COMPILE_ONLY_STATIC
// SVE vectors have no size at compile time, so they cannot go in arrays as the kernels require.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#endif

// Highway compiles the rest of this file once for each target.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/kernels/vector_target.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "engine/kernels/generation-inl.h"
#include "engine/kernels/states-inl.h"
#include "engine/kernels/sums-inl.h"
#include "engine/kernels/wide-inl.h"

HWY_BEFORE_NAMESPACE();
namespace hashlife::HWY_NAMESPACE {
namespace {

// The side of a base-case square, and the width of the margin around its middle.
constexpr std::size_t kSquareSide = std::size_t{2} * kLeafSide;
constexpr std::size_t kMargin = kLeafSide / 2;
// The number of 32-bit words in a leaf. Each holds two rows.
constexpr std::size_t kLeafWords = kLeafSide / 2;

// Advances up to one square for each vector element. Vector y holds row y of every square, so the
// rows above and below are simply the vectors before and after it, and need no shuffle. Each
// generation computes only the rows that the final middle still depends on.
template <typename D>
void advance_group(D d, const Circuits& circuits, const Table<Leaf>& leaves,
                   std::span<const Quad> squares, int generations, Leaf* middles) {
  constexpr std::size_t kElements = hn::MaxLanes(D());
  HWY_ALIGN std::array<std::uint32_t, kSquareSide * kElements> buffer;  // NOLINT(*-member-init)
  const auto row = [&](std::size_t y) { return buffer.data() + y * kElements; };

  // Copy the leaves one word (two of their rows) at a time. A word of a western leaf goes to an
  // even row of the buffer, and the matching word of the eastern leaf to the row after it. Spare
  // elements repeat the last square.
  for (std::size_t element = 0; element < kElements; ++element) {
    const auto children = squares[std::min(element, squares.size() - 1)].children();
#pragma GCC unroll 4
    for (std::size_t i = 0; i < children.size(); ++i) {
      const std::uint16_t* rows = leaves[children[i]].rows.data();
#pragma GCC unroll 8
      for (std::size_t word = 0; word < kLeafWords; ++word) {
        std::memcpy(row(i / 2 * kLeafSide + 2 * word + i % 2) + element, rows + 2 * word, 4);
      }
    }
  }
  // Exchange half-words within each pair of rows, so that each holds one whole row of its square.
  const auto low_half = hn::Set(d, 0xffff);
  for (std::size_t y = 0; y < kSquareSide; y += 2) {
    const auto west = hn::Load(d, row(y));
    const auto east = hn::Load(d, row(y + 1));
    hn::Store((west & low_half) | hn::ShiftLeft<kLeafSide>(east), d, row(y));
    hn::Store(hn::ShiftRight<kLeafSide>(west) | hn::AndNot(low_half, east), d, row(y + 1));
  }

  // `spare` is the number of generations to come after this one, and so the number of rows that are
  // still needed above and below the middle.
  for (auto spare = static_cast<std::size_t>(generations); spare-- > 0;) {
    advance_any_rows(d, circuits[(generations - 1 - spare) % 2], row(kMargin - spare), kElements,
                     kLeafSide + 2 * spare);
  }

  for (std::size_t word = 0; word < kLeafWords; ++word) {
    // Cut the middle 16 columns out of two rows, and pack them into one word of the result leaf.
    const auto even = hn::ShiftRight<kMargin>(hn::Load(d, row(kMargin + 2 * word)));
    const auto odd = hn::ShiftLeft<kMargin>(hn::Load(d, row(kMargin + 2 * word + 1)));
    hn::Store((even & low_half) | hn::AndNot(low_half, odd), d, row(word));
  }
  for (std::size_t element = 0; element < squares.size(); ++element) {
#pragma GCC unroll 8
    for (std::size_t word = 0; word < kLeafWords; ++word) {
      std::memcpy(middles[element].rows.data() + 2 * word, row(word) + element, 4);
    }
  }
}

// The alternative to advance_group() for a few squares under a kMoore circuit. That circuit is the
// slowest, and advance_group() would take as long for one square as for a full vector of them. Here
// each element holds a different row instead, with the squares stacked one below the other. Cells
// that leak from one square into the next never reach its middle.
template <typename D>
void advance_stack(D d, const Circuits& circuits, const Table<Leaf>& leaves,
                   std::span<const Quad> squares, int generations, Leaf* middles) {
  constexpr std::size_t kElements = hn::MaxLanes(D());
  HWY_ALIGN std::array<std::array<std::uint32_t, (kSquareSide + 2) * kElements>, 2>
      buffers;  // NOLINT(*-member-init)
  std::uint32_t* now = buffers[0].data() + kElements;
  std::uint32_t* next = buffers[1].data() + kElements;
  const std::size_t rows = squares.size() * kSquareSide;
  *(now - 1) = *(next - 1) = now[rows] = next[rows] = 0;
  for (std::size_t row = 0; row < rows; row += kLeafSide) {
    const auto children = squares[row / kSquareSide].children();
    // The index is 0 for the northern half of a square, and 2 for the southern.
    const Leaf west = leaves[children[row % kSquareSide / kLeafSide * 2]];
    const Leaf east = leaves[children[row % kSquareSide / kLeafSide * 2 + 1]];
    for (std::size_t y = 0; y < kLeafSide; ++y)
      now[row + y] = west.rows[y] | std::uint32_t{east.rows[y]} << kLeafSide;
  }
  for (int done = 0; done < generations; ++done, std::swap(now, next)) {
    for (std::size_t row = 0; row < rows; row += hn::Lanes(d)) {
      hn::Store(
          next_by_block<Circuit::Kind::kMoore>(circuits[done % 2], hn::LoadU(d, now + row - 1),
                                               hn::Load(d, now + row), hn::LoadU(d, now + row + 1)),
          d, next + row);
    }
  }
  for (std::size_t i = 0; i < squares.size(); ++i) {
    for (std::size_t y = 0; y < kLeafSide; ++y) {
      middles[i].rows[y] =
          static_cast<std::uint16_t>(now[i * kSquareSide + kMargin + y] >> kMargin);
    }
  }
}

void advance_squares(const Circuits& circuits, const Table<Leaf>& leaves,
                     std::span<const Quad> squares, int generations, Leaf* middles) {
  const hn::CappedTag<std::uint32_t, 16> wide;
  const hn::CappedTag<std::uint32_t, 4> narrow;
  for (std::size_t done = 0; done < squares.size(); done += hn::Lanes(wide)) {
    const auto group = squares.subspan(done, std::min(hn::Lanes(wide), squares.size() - done));
    if (circuits[0].kind == Circuit::Kind::kMoore && 4 * group.size() < 3 * hn::Lanes(wide)) {
      advance_stack(wide, circuits, leaves, group, generations, middles + done);
    } else if (group.size() <= hn::Lanes(narrow)) {
      advance_group(narrow, circuits, leaves, group, generations, middles + done);
    } else {
      advance_group(wide, circuits, leaves, group, generations, middles + done);
    }
  }
}

using TileTag = hn::CappedTag<std::uint64_t, Tile::kOverlap>;
constexpr std::size_t kRowsPerVector = hn::MaxLanes(TileTag());

template <Circuit::Kind kKind, Drift kDrift>
HWY_INLINE void advance_tile(const Circuits& circuits, std::size_t generations, TilePass& pass) {
  constexpr bool kForwards = kDrift == Drift::kSouthEast;
  constexpr std::size_t kRows = Tile::kHeight + Tile::kOverlap;
  constexpr std::size_t kNorthRows = kForwards ? Tile::kHeight : Tile::kOverlap;
  constexpr int kWestColumns = kForwards ? Tile::kWidth : Tile::kOverlap;
  const TileTag d;

  // Join the four sources into the new tile and its margins. The last vector is only padding.
  // On aarch64, std::array cannot make Highway's vectors.
  hn::Vec<TileTag> rows[kRows / kRowsPerVector + 1];  // NOLINT(*-member-init,*-c-arrays)
#pragma GCC unroll 32
  for (std::size_t y = 0; y < kRows; y += kRowsPerVector) {
    const std::size_t west = y < kNorthRows ? 0 : 2;
    const std::size_t from = (y + Tile::kHeight - kNorthRows) % Tile::kHeight;
    rows[y / kRowsPerVector] =
        hn::ShiftRight<Tile::kWidth - kWestColumns>(hn::Load(d, &pass.sources[west]->rows[from])) |
        hn::ShiftLeft<kWestColumns>(hn::Load(d, &pass.sources[west + 1]->rows[from]));
  }
  rows[kRows / kRowsPerVector] = hn::Zero(d);

  // Each generation leaves two rows fewer that are right.
#pragma GCC unroll 4
  for (std::size_t done = 0; done < Tile::kGenerations; ++done) {
    const std::size_t count = (kRows - 2 * (done + 1) + kRowsPerVector - 1) / kRowsPerVector;
    if (done < generations) [[likely]] {
      advance_and_raise<kKind>(circuits[done % 2], rows, count);
    } else {
#pragma GCC unroll 8
      for (std::size_t i = 0; i < count; ++i)
        rows[i] = rows_below<1>(&rows[i], std::make_index_sequence<kRowsPerVector>());
    }
  }

  auto at_end = hn::Zero(d);
  auto anywhere = hn::Zero(d);
#pragma GCC unroll 24
  for (std::size_t y = 0; y < Tile::kHeight; y += kRowsPerVector) {
    // Drop the margin at both ends of each row.
    const auto cells =
        hn::ShiftRight<Tile::kOverlap>(hn::ShiftLeft<Tile::kGenerations>(rows[y / kRowsPerVector]));
    const auto changes = cells ^ hn::Load(d, &pass.target->rows[y]);
    hn::Store(cells, d, &pass.target->rows[y]);
    anywhere |= changes;
    if (kForwards ? y >= Tile::kHeight - Tile::kOverlap : y < Tile::kOverlap) at_end |= changes;
  }
  // The columns of the side edge (see TilePass).
  const auto side = hn::Set(d, ((1ULL << Tile::kOverlap) - 1) << (kWestColumns - Tile::kOverlap));
  const auto any = [&](auto bits) HWY_ATTR {
    return static_cast<unsigned>(!hn::AllTrue(d, bits == hn::Zero(d)));
  };
  pass.changes = any(anywhere) * TilePass::kAnywhere | any(anywhere & side) * TilePass::kSideEdge |
                 any(at_end) * TilePass::kEndEdge | any(at_end & side) * TilePass::kCorner;
}

template <Circuit::Kind kKind>
HWY_NOINLINE void advance_tiles_under(const Circuits& circuits, Drift drift,
                                      std::size_t generations, std::span<TilePass> passes) {
  if (drift == Drift::kSouthEast) {
    for (TilePass& pass : passes)
      advance_tile<kKind, Drift::kSouthEast>(circuits, generations, pass);
  } else {
    for (TilePass& pass : passes)
      advance_tile<kKind, Drift::kNorthWest>(circuits, generations, pass);
  }
}

void advance_tiles(const Circuits& circuits, Drift drift, std::size_t generations,
                   std::span<TilePass> passes) {
  using enum Circuit::Kind;
  constexpr std::array kByKind = {advance_tiles_under<kLife>, advance_tiles_under<kTotalistic>,
                                  advance_tiles_under<kVonNeumann>, advance_tiles_under<kHexagonal>,
                                  advance_tiles_under<kMoore>};
  kByKind[static_cast<std::size_t>(std::max(circuits[0].kind, circuits[1].kind))](
      circuits, drift, generations, passes);
}

std::size_t count_cells(const Tile& tile) {
  const TileTag d;
  auto counts = hn::Zero(d);
  for (std::size_t y = 0; y < Tile::kHeight; y += kRowsPerVector)
    counts += hn::PopulationCount(hn::Load(d, &tile.rows[y]));
  return hn::GetLane(hn::SumOfLanes(d, counts));
}

void advance_square_rows(const Circuit& circuit, SquareRows& rows) {
  advance_any_rows(hn::CappedTag<std::uint32_t, 1>(), circuit, &rows[1], 1, rows.size() - 2);
}

void advance_word_rows(const Circuit& circuit, std::span<WordRow> rows) {
  constexpr std::size_t kWords = sizeof(WordRow) / sizeof(std::uint64_t);
  const hn::CappedTag<std::uint64_t, kWords> d;
  for (std::size_t word = 0; word < kWords; word += hn::Lanes(d)) {
    advance_any_rows(d, circuit, &rows[1].words[word], kWords, rows.size() - 2);
  }
}

}  // namespace

VectorTarget this_target(std::string_view name) {
  return {name,          advance_squares,     advance_tiles,
          count_cells,   advance_square_rows, advance_word_rows,
          advance_cells, advance_wide_cells,  advance_window};
}

}  // namespace hashlife::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace hashlife {

// A target is offered only if the processor has all the features that Highway compiles it with.
// Highway lists those in its set_macros-inl.h.
std::vector<VectorTarget> vector_targets() {
  std::vector<VectorTarget> targets;
#if defined(__x86_64__)
  [[maybe_unused]] const bool avx2 =
      __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
      __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("fma");
#if HWY_TARGETS & HWY_AVX3
  if (avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw")) {
    targets.push_back(N_AVX3::this_target("AVX-512"));
  }
#endif
#if HWY_TARGETS & HWY_AVX2
  if (avx2) targets.push_back(N_AVX2::this_target("AVX2"));
#endif
#if HWY_TARGETS & HWY_SSSE3
  if (__builtin_cpu_supports("ssse3")) targets.push_back(N_SSSE3::this_target("SSSE3"));
#endif
#endif
  targets.push_back(HWY_STATIC_DISPATCH(this_target)("baseline"));
  return targets;
}

}  // namespace hashlife
#endif
