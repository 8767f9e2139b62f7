#include "engine/kernels/kernel.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/core/prefetch.h"
#include "engine/rules/cell_rule.h"
#include "engine/tree/packing.h"

namespace hashlife {
namespace {

// The level of the largest base case that is not stepped as a patch.
constexpr int kHighestLevel = 7;
static_assert(2 * WideRule::kLongestByteRange == 1 << (kHighestLevel - 2));

// The margin around a square's middle, a quarter of its side, must last for two generations,
// because B0 rules are stepped in pairs of generations.
int base_level(const Rule& rule) {
  if (rule.range() == 1) return rule.leaf_level() + 1;
  return std::max(kHighestLevel - 1,
                  3 + static_cast<int>(std::bit_width(static_cast<unsigned>(rule.range() - 1))));
}

// Packs a square of bytes into leaves, quarter by quarter, and returns the end of what it wrote.
Leaf* pack_leaves(Bytes from, int level, int leaf_level, Leaf* leaves) {
  if (level == leaf_level) {
    *leaves = pack(from, leaf_level);
    return leaves + 1;
  }
  const std::ptrdiff_t half = std::ptrdiff_t{1} << --level;
  for (std::ptrdiff_t i = 0; i < 4; ++i) {
    leaves = pack_leaves(from.at(i % 2 * half, i / 2 * half), level, leaf_level, leaves);
  }
  return leaves;
}

// Removes the centre's bit from a 3x3 block, which leaves the eight neighbours in one byte.
unsigned without_centre(unsigned block) { return (block >> 1 & 0xf0) | (block & 0xf); }

}  // namespace

SquareRows rows_of(const Store& store, const Quad& square) {
  SquareRows rows{};
  for (int i = 0; const Id child : square.children()) {
    for (int y = i / 2 * kLeafSide; const std::uint32_t row : store.leaf(child).rows) {
      rows[y++] |= row << i % 2 * kLeafSide;
    }
    ++i;
  }
  return rows;
}

BlockTables::BlockTables(const BlockRule& rule, int state_count)
    : neighbours(static_cast<std::uint8_t>(without_centre(rule.neighbours))),
      last_state(static_cast<std::uint8_t>(state_count - 1)),
      history(rule.history) {
  for (unsigned block = 0; block < rule.lives.size(); ++block) {
    const unsigned index = without_centre(block);
    ((block & BlockRule::kCentre) != 0 ? survival : birth)[index / 8] |= rule.lives[block]
                                                                         << index % 8;
  }
}

Kernel::Kernel(const Rule& rule, const VectorTarget& target)
    : rule_(rule),
      target_(target),
      leaf_level_(rule.leaf_level()),
      level_(base_level(rule)),
      generations_log2_(level_ - 2 -
                        static_cast<int>(std::bit_width(static_cast<unsigned>(rule.range() - 1)))) {
  const auto* block = std::get_if<BlockRule>(&rule.definition().transition);
  if (wide() != nullptr) {
    blinks_ = wide()->blinks;
    base_cost_ += std::llround(std::ldexp(cell_cost(), 2 * level_ + generations_log2_));
  }
  if (block == nullptr) return;
  bitwise_ = rule.states() == 2;
  if (bitwise_) {
    circuits_ = circuits_for(*block);
    blinks_ = block->lives[0] && !block->lives[BlockRule::kFull];
  } else {
    tables_.emplace(*block, rule.states());
  }
}

Kernel Kernel::after(const BigInt& generations) const {
  Kernel later = *this;
  if (blinks_ && generations.bit(0)) {
    later.odd_ = !odd_;
    std::swap(later.circuits_[0], later.circuits_[1]);
  }
  return later;
}

bool Kernel::births_in_empty_space() const {
  const auto* block = std::get_if<BlockRule>(&rule_.definition().transition);
  return blinks_ || (block != nullptr && block->lives[0]);
}

Kernel Kernel::for_bytes() const {
  Kernel kernel = *this;
  if (bitwise_) kernel.tables_.emplace(std::get<BlockRule>(rule_.definition().transition), 2);
  return kernel;
}

double Kernel::tile_cost() const {
  // Indexed by Circuit::Kind.
  constexpr std::array kCosts = {1.0, 1.3, 1.3, 2.0, 5.0};
  return kCosts[static_cast<std::size_t>(circuits_[0].kind)];
}

double Kernel::cell_cost() const {
  if (wide() == nullptr) return tables_ ? 0.001 : 0.025;
  if (wide()->columns.empty()) return 0.006 + 0.0003 * static_cast<double>(wide()->taps.size());
  return 0.002 + 0.0002 * static_cast<double>(wide()->columns.size());
}

std::size_t Kernel::working_bytes() const {
  return wide() != nullptr && wide()->columns.empty() ? SumsLayout::bytes(rule_.range()) : 0;
}

std::size_t Kernel::base_case_bytes() const {
  return long_range() ? std::size_t{2} << 2 * level_ : 0;
}

Patch Kernel::advance_patch(const Patch& patch, std::int64_t elapsed, std::ptrdiff_t least,
                            std::ptrdiff_t end) const {
  const CellWindow& from = patch.window();
  const std::ptrdiff_t reach = patch.empty() ? 0 : wide()->reach;
  const std::ptrdiff_t x = std::max(from.x - reach, least);
  const std::ptrdiff_t y = std::max(from.y - reach, least);
  Patch next(x, y, std::max<std::ptrdiff_t>(std::min(from.x + from.width + reach, end) - x, 0),
             std::max<std::ptrdiff_t>(std::min(from.y + from.height + reach, end) - y, 0));
  target_.advance_window(*wide(), wide_phase(elapsed), from, next.window());
  next.trim();
  return next;
}

void Kernel::advance_long_range_square(const Store& store, const Quad& square, int generations,
                                       Leaf* middle) const {
  const std::ptrdiff_t side = std::ptrdiff_t{1} << level_;
  Patch patch(store, square, level_, leaf_level_);
  for (int elapsed = 0; elapsed < generations; ++elapsed) {
    const std::ptrdiff_t inset =
        side / 4 - std::ptrdiff_t{generations - 1 - elapsed} * rule_.range();
    patch = advance_patch(patch, elapsed, inset, side - inset);
  }
  patch.pack_square(side / 4, side / 4, level_ - 1, leaf_level_, middle);
}

void Kernel::advance_cells(const CellPass& pass, std::int64_t elapsed) const {
  if (tables_) return target_.advance_cells(*tables_, pass);
  if (wide() == nullptr)
    return std::get<std::shared_ptr<const CellRule>>(rule_.definition().transition)->advance(pass);
  if (!wide()->columns.empty())
    return target_.advance_wide_cells(*wide(), wide_phase(elapsed), pass);
  const std::ptrdiff_t range = rule_.range();
  auto* const corner = const_cast<std::uint8_t*>(pass.from) - range * pass.stride - range;
  target_.advance_window(
      *wide(), wide_phase(elapsed),
      {corner, pass.stride, -range, -range, pass.width + 2 * range, pass.height + 2 * range},
      {pass.to, pass.stride, 0, 0, pass.width, pass.height});
}

void Kernel::advance_squares(Store& store, std::span<const Quad> squares, int generations,
                             Leaf* middles) const {
  // Prefetches the children if they are leaves. Otherwise the loop is empty.
  for (const Quad& square : level_ == leaf_level_ + 1 ? squares : squares.first(0)) {
    for (const Id child : square.children()) prefetch(&store.leaf(child));
  }
  if (bitwise_) {
    return target_.advance_squares(circuits_, store.table<Leaf>(), squares, generations, middles);
  }
  if (long_range()) {
    for (std::size_t i = 0; i < squares.size(); ++i) {
      advance_long_range_square(store, squares[i], generations, middles + i * leaves_in_middle());
    }
    return;
  }
  constexpr std::size_t kLargest = std::size_t{1} << 2 * kHighestLevel;
  alignas(64) std::array<std::uint8_t, 2 * kLargest + 3 * CellPass::kSlack>
      room;  // NOLINT(*-member-init)
  const std::ptrdiff_t size = (std::ptrdiff_t{1} << 2 * level_) + CellPass::kSlack;
  std::fill_n(room.begin(), 2 * size + CellPass::kSlack, 0);
  std::uint8_t* const first = room.data() + CellPass::kSlack;
  for (const Quad& square : squares) {
    advance_square(store, square, generations, {first, first + size}, middles);
    middles += leaves_in_middle();
  }
}

// The base case for a kernel that is not bitwise: unpacks the square to a byte for each cell, and
// steps it back and forth between the two buffers. Each generation computes only the cells that the
// final middle still depends on.
void Kernel::advance_square(const Store& store, const Quad& square, int generations,
                            std::array<std::uint8_t*, 2> buffers, Leaf* middle) const {
  const std::ptrdiff_t side = std::ptrdiff_t{1} << level_;
  Bytes now{buffers[0], side};
  Bytes next{buffers[1], side};
  for (std::ptrdiff_t i = 0; const Id child : square.children()) {
    unpack(store, child, level_ - 1, leaf_level_, now.at(i % 2 * side / 2, i / 2 * side / 2));
    ++i;
  }
  const std::ptrdiff_t range = rule_.range();
  for (int elapsed = 0; elapsed < generations; ++elapsed, std::swap(now, next)) {
    const std::ptrdiff_t inset = side / 4 - (generations - 1 - elapsed) * range;
    advance_cells({now.at(inset, inset).cells, next.at(inset, inset).cells, side, side - 2 * inset,
                   side - 2 * inset},
                  elapsed);
  }
  pack_leaves(now.at(side / 4, side / 4), level_ - 1, leaf_level_, middle);
}

}  // namespace hashlife
