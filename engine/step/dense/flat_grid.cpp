#include "engine/step/dense/flat_grid.h"

#include <algorithm>
#include <cstring>

#include "engine/step/way/costs.h"
#include "engine/tree/packing.h"

namespace hashlife {
namespace {

// Bits are stepped in strips one word wide. A byte on either side of a strip overlaps its
// neighbours, which is enough for eight generations.
constexpr std::int64_t kOverlap = 8;
constexpr std::int64_t kStripCells = 64 - 2 * kOverlap;
constexpr std::int64_t kStrips = sizeof(WordRow) / sizeof(std::uint64_t);
constexpr std::int64_t kPieceCells = kStrips * kStripCells;
constexpr std::int64_t kPieceRows = 256;

// A part of a pass that costs less than this is not worth a thread.
constexpr double kLeastShareCost = 150;

// Trees are read and written in squares of this side, which may reach past the grid.
constexpr std::int64_t kSpare = kLeafSide;

// Only on a torus does the margin evolve as the cells that it copies do.
std::int64_t pass_length_of(const Kernel& kernel) {
  return kernel.bitwise() && kernel.rule().grid().shape == Grid::Shape::kTorus ? kOverlap : 1;
}

// The spare bytes keep one thread's last row from spilling into the next thread's first.
std::int64_t stride_of(const Kernel& kernel) {
  const std::int64_t width = kernel.rule().grid().width;
  if (kernel.bitwise()) return round_up(width, kPieceCells) + 64 + 2 * kOverlap;
  const std::int64_t spare = width >= 8 * CellPass::kSlack ? CellPass::kSlack : 0;
  return width + 2 * kernel.rule().range() + spare;
}

double array_bytes(const Kernel& kernel) {
  const std::int64_t rows = kernel.rule().grid().height +
                            2 * (std::max<std::int64_t>(kernel.rule().range(), kOverlap) + kSpare);
  return static_cast<double>(rows) * static_cast<double>(stride_of(kernel)) /
             (kernel.bitwise() ? 8 : 1) +
         2 * CellPass::kSlack;
}

double pass_cost(const Kernel& kernel) {
  const Grid& grid = kernel.rule().grid();
  const auto height = static_cast<double>(grid.height);
  if (!kernel.bitwise()) {
    return costs::kFlatPass + kernel.cell_cost() * static_cast<double>(stride_of(kernel)) * height;
  }
  const std::int64_t pieces = round_up(grid.width, kPieceCells) / kPieceCells;
  const auto generations = static_cast<double>(pass_length_of(kernel));
  return costs::kFlatPass +
         static_cast<double>(pieces) * height *
             (costs::kRowGather + generations * costs::kRowGeneration * kernel.tile_cost());
}

std::uint64_t load_word(const std::uint8_t* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// These two take at most kStripCells bits at a time.
std::uint64_t read_bits(const std::uint8_t* array, std::int64_t place, std::int64_t count) {
  return load_word(array + place / 8) >> place % 8 & ((1ULL << count) - 1);
}

void write_bits(std::uint8_t* array, std::int64_t place, std::int64_t count, std::uint64_t bits) {
  const std::uint64_t others = load_word(array + place / 8) & ~(((1ULL << count) - 1) << place % 8);
  const std::uint64_t word = others | bits << place % 8;
  std::memcpy(array + place / 8, &word, sizeof word);
}

}  // namespace

std::optional<FlatGrid::Costs> FlatGrid::costs_for(const Kernel& kernel) {
  const Grid& grid = kernel.rule().grid();
  if (grid.width == 0 || grid.height == 0) return std::nullopt;
  // A row of the margin may be as many copies as it has cells.
  const double margin = static_cast<double>(grid.width + grid.height) * 2 * sizeof(Copy) *
                        (grid.shape == Grid::Shape::kPlane ? 0 : kernel.rule().range() + 1);
  return Costs{pass_cost(kernel) / static_cast<double>(pass_length_of(kernel)),
               costs::kFlatSetUp + costs::kLeafConversion * grid.leaves(kernel.rule().leaf_level()),
               2 * array_bytes(kernel) + margin};
}

FlatGrid::FlatGrid(const Tree& tree, const Kernel& kernel)
    : store_(&tree.store()),
      kernel_(kernel),
      bits_(kernel.bitwise()),
      width_(kernel.rule().grid().width),
      height_(kernel.rule().grid().height),
      pass_length_(pass_length_of(kernel)),
      left_(bits_ ? kOverlap : kernel.rule().range()),
      top_(left_),
      stride_(stride_of(kernel)),
      arrays_{PageArray(store_->budget(), static_cast<std::size_t>(array_bytes(kernel))),
              PageArray(store_->budget(), static_cast<std::size_t>(array_bytes(kernel)))},

      copies_(store_->budget()) {
  for (PageArray& array : arrays_) array.resize(static_cast<std::size_t>(array_bytes(kernel)));
  plan_margin(pass_length_ * kernel.rule().range());
  paint(tree);
}

void FlatGrid::plan_margin(std::int64_t depth) {
  const Grid& grid = kernel_.rule().grid();
  const Rect area = grid.area();
  const auto small = [](const BigInt& number) { return *number.to_int64(); };
  for (const Grid::Seam& seam : grid.seams(area, depth)) {
    const Rect to = seam.to.moved(-area.x, -area.y);
    const Rect turned = seam.turn(seam.from);
    for (std::int64_t y = 0; y < to.height; ++y) {
      store_->control().check();
      const std::size_t first_of_row = copies_.size();
      for (std::int64_t x = 0; x < to.width; ++x) {
        const auto [column, row] = seam.turn.inverse()(small(turned.x) + x, small(turned.y) + y);
        const std::int64_t from = place(column - small(area.x), row - small(area.y));
        if (copies_.size() == first_of_row || copies_.back().from + copies_.back().count != from ||
            (bits_ && copies_.back().count == kStripCells)) {
          copies_.push_back({from, place(small(to.x) + x, small(to.y) + y), 0});
        }
        ++copies_.back().count;
      }
    }
  }
}

void FlatGrid::paint(const Tree& tree) {
  const Rect area = kernel_.rule().grid().area();
  const int level = std::max(BigInt(std::max(width_, height_)).bit_width(), Tree::kMinLevel);
  const std::int64_t side = std::int64_t{1} << tree.leaf_level();
  StopCheck stop_check(store_->control());
  each_leaf(reframed(tree, area.x, area.y, level), [&](Id id, std::int64_t x, std::int64_t y) {
    stop_check.poll();
    LeafCells cells{};
    if (!bits_) unpack(store_->leaf(id), tree.leaf_level(), {cells.data(), side});
    for (std::int64_t row = 0; row < side; ++row) {
      if (bits_) {
        write_bits(now(), place(x, y + row), side, store_->leaf(id).rows[row]);
      } else {
        std::copy_n(&cells[row * side], std::min(side, width_ - x), now() + place(x, y + row));
      }
    }
    return true;
  });
}

void FlatGrid::fill_margin() {
  std::uint8_t* const cells = now();
  for (const auto& [from, to, count] : copies_) {
    if (bits_) {
      write_bits(cells, to, count, read_bits(cells, from, count));
    } else if (count == 1) {
      cells[to] = cells[from];
    } else {
      std::copy_n(cells + from, count, cells + to);
    }
  }
}

std::int64_t FlatGrid::advance(std::int64_t most, ThreadPool& pool) {
  const std::int64_t generations = std::min(most, pass_length_);
  fill_margin();
  const auto advance_rows = [&](std::int64_t first, std::int64_t end) {
    // A huge grid goes in slices, so that it can be stopped in mid-pass.
    const std::int64_t slice = round_up((1 << 24) / stride_ + 1, kPieceRows);
    for (std::int64_t row = first; row < end; row += slice) {
      if (row != first) store_->control().check();
      const std::int64_t last = std::min(row + slice, end);
      bits_ ? advance_bits(row, last, generations) : advance_bytes(row, last);
    }
  };
  const auto shares = static_cast<std::int64_t>(
      std::min(pass_cost(kernel_) / kLeastShareCost, static_cast<double>(pool.size())));
  if (shares > 1 && pool.has_idle_cores() && (bits_ || stride_ - width_ >= CellPass::kSlack)) {
    pool.fork(0, shares, [&](std::size_t index, WorkerId /*id*/) {
      const auto share = static_cast<std::int64_t>(index);
      advance_rows(height_ * share / shares, height_ * (share + 1) / shares);
    });
  } else {
    advance_rows(0, height_);
  }
  current_ = 1 - current_;
  elapsed_ += generations;
  return generations;
}

void FlatGrid::advance_bits(std::int64_t first_row, std::int64_t end_row,
                            std::int64_t generations) const {
  constexpr std::int64_t kStripBytes = kStripCells / 8;
  const std::int64_t row_bytes = stride_ / 8;
  std::array<WordRow, kPieceRows + 2 * kOverlap> rows;  // NOLINT(*-member-init)
  for (std::int64_t top = first_row; top < end_row; top += kPieceRows) {
    const std::int64_t count = std::min(kPieceRows, end_row - top);
    const std::int64_t even_count = round_up(count, 2);
    for (std::int64_t left = 0; left < width_; left += kPieceCells) {
      const std::uint8_t* from = now() + place(left - kOverlap, top - generations) / 8;
      for (WordRow& row : std::span(rows).first(even_count + 2 * generations)) {
#pragma GCC unroll 8
        for (std::int64_t strip = 0; strip < kStrips; ++strip) {
          row.words[strip] = load_word(from + strip * kStripBytes);
        }
        from += row_bytes;
      }
      for (std::int64_t done = 0; done < generations; ++done) {
        kernel_.advance_rows(std::span(rows).subspan(done, even_count + 2 * (generations - done)),
                             elapsed_ + done);
      }
      // Each word's last two bytes are wrong, and are overwritten by the next.
      std::uint8_t* to = next() + place(left, top) / 8;
      for (const WordRow& row : std::span(rows).subspan(generations, count)) {
#pragma GCC unroll 8
        for (std::int64_t strip = 0; strip < kStrips; ++strip) {
          const std::uint64_t cells = row.words[strip] >> kOverlap;
          std::memcpy(to + strip * kStripBytes, &cells, sizeof cells);
        }
        to += row_bytes;
      }
    }
    for (std::int64_t row = top; row < top + count; ++row) clear_row_end(row);
  }
}

void FlatGrid::advance_bytes(std::int64_t first_row, std::int64_t end_row) const {
  const std::int64_t first = place(0, first_row);
  kernel_.advance_cells({now() + first, next() + first, stride_, width_, end_row - first_row},
                        elapsed_);
  if (kernel_.rule().grid().shape != Grid::Shape::kPlane) return;
  for (std::int64_t row = first_row; row < end_row; ++row) clear_row_end(row);
  if (end_row == height_) std::fill_n(next() + place(0, height_), CellPass::kSlack, 0);
}

// A pass writes beyond the eastern edge, where a plane has only empty cells.
void FlatGrid::clear_row_end(std::int64_t row) const {
  if (bits_) return write_bits(next(), place(width_, row), kOverlap, 0);
  std::fill(next() + place(width_, row), next() + place(0, row + 1), 0);
}

Tree FlatGrid::tree() const {
  const int leaf_level = kernel_.rule().leaf_level();
  const std::int64_t side = std::int64_t{1} << leaf_level;
  const auto leaf_at = [&](std::int64_t x, std::int64_t y) {
    if (!bits_)
      return pack_part({now() + place(x, y), stride_}, width_ - x, height_ - y, leaf_level);
    Leaf leaf{};
    for (std::int64_t row = 0; row < std::min(side, height_ - y); ++row) {
      leaf.rows[row] = static_cast<std::uint16_t>(
          read_bits(now(), place(x, y + row), std::min(side, width_ - x)));
    }
    return leaf;
  };
  const Rect area = kernel_.rule().grid().area();
  return built_from_leaves(*store_, leaf_level, width_, height_, leaf_at).moved(area.x, area.y);
}

}  // namespace hashlife
