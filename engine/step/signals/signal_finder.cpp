#include "engine/step/signals/signal_finder.h"

#include <bit>

#include "engine/step/way/costs.h"

namespace hashlife {

bool SignalFinder::find(const Tree& tree, const Search& search) {
  const std::int64_t side = std::int64_t{1} << tree.level();
  for (int i = 0; i < 4; ++i) {
    std::array<Id, 4> four{};
    four[i] = tree.root();
    look(search, quad_at(four.data()), tree.level(), -side * (i % 2), -side * (i / 2));
  }
  return search.within_limits();
}

// The middles of all groups of four leaves cover the plane. This looks at the groups that begin in
// the first of four squares of that level, whose corner is (x, y).
void SignalFinder::look(const Search& search, const Quad& four, int level, std::int64_t x,
                        std::int64_t y) {
  if (four.empty() || !search.within_limits() || still_.find(0, four)) return;
  const std::size_t found = search.signals.size();
  stop_check_.poll();
  search.work.cost += costs::kStillnessTest;
  if (level == search.kernel.rule().leaf_level()) {
    look_at_leaves(search, four, x, y);
  } else {
    const auto nine = store().windows(four);
    const std::int64_t half = std::int64_t{1} << (level - 1);
    for (int i = 0; i < 4; ++i)
      look(search, nine[kGroupOfNine[i]], level - 1, x + i % 2 * half, y + i / 2 * half);
  }
  if (search.signals.size() == found && search.within_limits() && still_.insert(0, four, kEmpty))
    still_.review(on_this_thread);
}

void SignalFinder::look_at_leaves(const Search& search, const Quad& four, std::int64_t x,
                                  std::int64_t y) const {
  constexpr int kInset = kLeafSide / 2;
  const SquareRows now = rows_of(store(), four);
  Leaf next{};
  search.kernel.advance_squares(store(), {&four, 1}, tick_under(search.kernel), &next);
  unsigned columns = 0;
  unsigned rows = 0;
  for (int row = 0; row < kLeafSide; ++row) {
    const auto change = static_cast<std::uint16_t>(now[kInset + row] >> kInset ^ next.rows[row]);
    columns |= unsigned{change} << kInset;
    rows |= (change != 0 ? 1U : 0U) << (kInset + row);
  }
  if (rows == 0) return;
  const Area bits = {std::countr_zero(columns), std::countr_zero(rows),
                     static_cast<int>(std::bit_width(columns)),
                     static_cast<int>(std::bit_width(rows))};
  // With many states, a cell is a small square of bits.
  search.signals.push_back(
      bits.in_squares(kLeafLevel - search.kernel.rule().leaf_level()).moved(x, y));
}

}  // namespace hashlife
