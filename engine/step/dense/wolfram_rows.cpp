#include "engine/step/dense/wolfram_rows.h"

#include <deque>

#include "engine/step/way/costs.h"
#include "engine/tree/row_builder.h"
#include "engine/tree/row_scanner.h"

namespace hashlife {
namespace {

// Bit x of word w is the cell in column 64 * w + x. The first and the last word stay empty.
using Row = Vector<std::uint64_t>;
constexpr std::int64_t kWordCells = 64;
constexpr std::int64_t kLongestSide = std::int64_t{1} << 30;

// Adds to `row` the cells that are born below `above`, but for so many words at each end. False if
// there are no new ones.
bool add_births(unsigned rule, const Row& above, Row& row, std::size_t margin) {
  std::array<std::uint64_t, 8> born{};  // For each case of the three cells above, all ones or none.
  for (unsigned cells = 0; cells < born.size(); ++cells)
    born[cells] = 0 - std::uint64_t{rule >> cells & 1};
  const auto pick = [](std::uint64_t by, std::uint64_t dead, std::uint64_t live) {
    return dead ^ (by & (dead ^ live));
  };
  std::uint64_t added = 0;
  for (std::size_t word = margin; word + margin < row.size(); ++word) {
    const std::uint64_t north = above[word];
    const std::uint64_t west = north << 1 | above[word - 1] >> 63;
    const std::uint64_t east = north >> 1 | above[word + 1] << 63;
    const std::uint64_t births =
        pick(west, pick(north, pick(east, born[0], born[1]), pick(east, born[2], born[3])),
             pick(north, pick(east, born[4], born[5]), pick(east, born[6], born[7])));
    added |= births & ~row[word];
    row[word] |= births;
  }
  return added != 0;
}

void write(std::span<const std::uint64_t> row, std::size_t margin, RowBuilder& builder) {
  builder.add_run(false, static_cast<std::int64_t>(margin) * kWordCells);
  builder.add_words(row.subspan(margin, row.size() - 2 * margin));
  builder.end_rows(1);
}

}  // namespace

Stretch advance_wolfram_rows(const Start& start, const Order& order) {
  const Tree& tree = start.tree;
  const Rect box = bounding_box(tree).value_or(Rect());
  const auto rule = start.kernel.wolfram();
  if (!rule || tree.empty() || std::max({box.width, box.height, order.limit}) > kLongestSide)
    return {tree};
  const std::int64_t most = *order.limit.to_int64();
  // Leaves must not lie across words, and there must be room to spread.
  const BigInt left =
      tree.x() + ((box.x - most - tree.x()) >> RowBuilder::kWordLevel) * kWordCells - kWordCells;
  const Row blank(*(box.x + box.width + most - left).to_int64() / kWordCells + 2, 0,
                  tree.store().budget());
  std::deque<Row> rows(*box.height.to_int64(), blank);
  scan_bands(tree, [&](const BigInt& y, std::span<const BandLeaf> leaves) {
    const std::int64_t top = *(tree.y() + y - box.y).to_int64();
    for (const auto& [x, id] : leaves) {
      const std::int64_t column = *(tree.x() + x - left).to_int64();
      for (std::int64_t row = top; const std::uint64_t cells : tree.store().leaf(id).rows) {
        if (cells != 0) rows[row][column / kWordCells] |= cells << column % kWordCells;
        ++row;
      }
    }
  });

  RowBuilder builder(tree.store(), left, box.y);
  const auto words = static_cast<double>(blank.size());
  Work work;
  std::int64_t done = 0;
  // The words at each end of a row that the next generation cannot reach.
  const auto margin = [&] {
    return static_cast<std::size_t>(std::max<std::int64_t>((most - done - 1) / kWordCells, 1));
  };
  for (; done < most && (done == 0 || work.cost < order.allowance); ++done) {
    tree.store().control().check();
    work.cost +=
        words * (costs::kRowWord * static_cast<double>(rows.size()) + costs::kRowCell * kWordCells);
    // From the bottom up, so that each row sees the one above as it was.
    rows.push_back(blank);
    std::size_t first_changed = rows.size() - 1;
    for (std::size_t y = rows.size(); --y > 0;) {
      if (add_births(*rule, rows[y - 1], rows[y], margin())) first_changed = y;
    }
    // The rows above that one are final, and have given it all that they will.
    for (; first_changed > 0; --first_changed, rows.pop_front())
      write(rows.front(), margin(), builder);
  }
  for (const Row& row : rows) write(row, margin(), builder);
  return {builder.finish(), {done, work}};
}

}  // namespace hashlife
