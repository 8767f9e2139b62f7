// One generation of Generations and History rules, with a cell in every byte. Highway includes this
// once for each target.
#if defined(HASHLIFE_STATES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef HASHLIFE_STATES_INL_H
#undef HASHLIFE_STATES_INL_H
#else
#define HASHLIFE_STATES_INL_H
#endif

#include <hwy/highway.h>

#include <array>

#include "engine/kernels/vector_target.h"

HWY_BEFORE_NAMESPACE();
namespace hashlife::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using ByteTag = hn::CappedTag<std::uint8_t, CellPass::kSlack>;
using ByteVector = hn::Vec<ByteTag>;
using ByteMask = decltype(ByteVector() == ByteVector());

HWY_INLINE ByteVector all(int value) {
  return hn::Set(ByteTag(), static_cast<std::uint8_t>(value));
}

// Looks up each element of `index` in a table of sixteen bytes.
HWY_INLINE ByteVector look_up(const std::uint8_t* table, ByteVector index) {
#if HWY_TARGET == HWY_SCALAR
  return all(table[hn::GetLane(index)]);
#else
  return hn::TableLookupBytes(hn::LoadDup128(ByteTag(), table), index);
#endif
}

// For each cell, a byte with a bit for each neighbour that passes the test. The neighbours go row
// by row, with the north-western one in the highest bit.
template <typename Test>
HWY_INLINE ByteVector neighbours_that(const std::uint8_t* cells, std::ptrdiff_t stride, Test test) {
  ByteVector bits = all(0);
#pragma GCC unroll 9
  for (std::ptrdiff_t i = 0; i < 9; ++i) {
    if (i == 4) continue;
    const ByteMask passes = test(hn::LoadU(ByteTag(), cells + (i / 3 - 1) * stride + i % 3 - 1));
    // A true mask is -1, so this shifts left and brings in a 1 where the test passed.
    bits = bits + bits - hn::VecFromMask(ByteTag(), passes);
  }
  return bits;
}

// Whether the rule makes each cell live, which is bit number `neighbours` of a 256-bit table. A
// shuffle looks up only sixteen bytes, so bit 7 of that number picks a half of the table, bits 3 to
// 6 a byte in that half, and bits 0 to 2 a bit in that byte.
HWY_INLINE ByteMask lives(const BlockTables& tables, ByteMask live, ByteVector neighbours) {
  alignas(16) static constexpr std::array<std::uint8_t, 16> kBits = {1, 2, 4, 8, 16, 32, 64, 128};
  const ByteMask upper = hn::TestBit(neighbours, all(128));
  const ByteVector index = hn::ShiftRight<3>(neighbours) & all(15);
  const auto byte_of = [&](const std::array<std::uint8_t, 32>& table) HWY_ATTR {
    return hn::IfThenElse(upper, look_up(&table[16], index), look_up(table.data(), index));
  };
  return hn::TestBit(hn::IfThenElse(live, byte_of(tables.survival), byte_of(tables.birth)),
                     look_up(kBits.data(), neighbours & all(7)));
}

// Under a Generations rule only state 1 is live. A cell that does not survive ages through all the
// higher states and then returns to 0.
HWY_INLINE ByteVector next_in_generations(const BlockTables& tables, const std::uint8_t* cells,
                                          std::ptrdiff_t stride) {
  const auto is_live = [](ByteVector states) HWY_ATTR { return states == all(1); };
  const ByteVector states = hn::LoadU(ByteTag(), cells);
  const ByteMask empty = states == all(0);
  const ByteVector older =
      hn::IfThenZeroElse(hn::Or(empty, states == all(tables.last_state)), states + all(1));
  const ByteMask wanted = lives(tables, is_live(states), neighbours_that(cells, stride, is_live));
  return hn::IfThenElse(hn::And(wanted, hn::Or(empty, is_live(states))), all(1), older);
}

// Under a History rule the odd states are live, and state 6 kills its live neighbours. kLiving and
// kDead give the next state of a cell that the rule makes live or dead.
HWY_INLINE ByteVector next_in_history(const BlockTables& tables, const std::uint8_t* cells,
                                      std::ptrdiff_t stride) {
  alignas(16) static constexpr std::array<std::uint8_t, 16> kLiving = {1, 1, 1, 3, 3, 5, 6};
  alignas(16) static constexpr std::array<std::uint8_t, 16> kDead = {0, 2, 2, 4, 4, 4, 6};
  const auto is_live = [](ByteVector states) HWY_ATTR { return hn::TestBit(states, all(1)); };
  const auto is_killer = [](ByteVector states) HWY_ATTR { return states == all(6); };
  const ByteVector states = hn::LoadU(ByteTag(), cells);
  const ByteMask safe =
      (neighbours_that(cells, stride, is_killer) & all(tables.neighbours)) == all(0);
  const ByteMask wanted = lives(tables, is_live(states), neighbours_that(cells, stride, is_live));
  return hn::IfThenElse(hn::AndNot(hn::AndNot(safe, is_live(states)), wanted),
                        look_up(kLiving.data(), states), look_up(kDead.data(), states));
}

// Treats the rows and the gaps between them as one long line of cells. CellPass allows the gaps to
// be written, so the end of a row needs no special case.
inline void advance_cells(const BlockTables& shared_tables, const CellPass& shared_pass) {
  // Local copies let the compiler see that the byte stores below cannot change them.
  const BlockTables tables = shared_tables;
  const CellPass pass = shared_pass;
  const std::ptrdiff_t end = (pass.height - 1) * pass.stride + pass.width;
  for (std::ptrdiff_t i = 0; i < end; i += static_cast<std::ptrdiff_t>(hn::Lanes(ByteTag()))) {
    hn::StoreU(tables.history ? next_in_history(tables, pass.from + i, pass.stride)
                              : next_in_generations(tables, pass.from + i, pass.stride),
               ByteTag(), pass.to + i);
  }
}

}  // namespace hashlife::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
