#include "engine/tree/cell_counter.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/str_cat.h>

#include <array>
#include <bit>

#include "engine/core/page_array.h"
#include "engine/core/prefetch.h"

namespace hashlife {
namespace {

struct Axes {
  Residue x;
  Residue y;
};

// The digest is the sum of one term for each cell: state * X^x * Y^y. The bases X and Y are the
// first 38 digits of pi and of e. kInverses are their inverses modulo the prime.
constexpr Axes kBases = {{0x17a27cc3ed6cf7ee, 0xaae7b57d8c88bd69},
                         {0x1473386a370d2bdc, 0xe94bdbf96935e2d1}};
constexpr Axes kInverses = {{0x44dfc1e4d0282b61, 0xb0097d20ae1a842f},
                            {0x02a60f0db64e7345, 0x01a18f559b01f9f8}};
constexpr Residue kOne(0, 1);

// The bases to the power 2^level. Moving a cell by 2^level along an axis multiplies its term by
// that. `powers` starts with the bases, and is extended by repeated squaring.
Axes stride_at(int level, Vector<Axes>& powers) {
  while (std::ssize(powers) <= level)
    powers.push_back({powers.back().x * powers.back().x, powers.back().y * powers.back().y});
  return powers[static_cast<std::size_t>(level)];
}

// Sums the digest's terms over a leaf. A table holds the sum for each of the 256 values of each of
// the leaf's bytes, so a leaf takes only one lookup for each byte.
class LeafTerms {
 public:
  explicit LeafTerms(Budget& budget) : sums_(budget, kTableBytes) {
    sums_.resize_to_fill(kTableBytes);
  }

  // Fills the table for leaves of this level. A cell of many states is several bits (see
  // packing.h), and bit n of its state contributes 2^n times the cell's X^x * Y^y.
  void prepare(int leaf_level) {
    const std::size_t cell_side = kLeafSide >> leaf_level;
    Residue row_start = kOne;
    for (std::size_t y = 0; y < kLeafSide; ++y) {
      if (y != 0 && y % cell_side == 0) row_start = row_start * kBases.y;
      Residue cell = row_start * Residue(0, std::uint64_t{1} << y % cell_side * cell_side);
      for (std::size_t x = 0; x < kLeafSide; ++x) {
        if (x != 0 && x % cell_side == 0) cell = cell * kBases.x;
        const Residue term = cell * Residue(0, std::uint64_t{1} << x % cell_side);
        Residue* sums = sums_.as<Residue>() + (2 * y + x / 8) * 256;
        const unsigned bit = 1U << x % 8;
        for (unsigned lower = 0; lower < bit; ++lower) sums[bit + lower] = sums[lower] + term;
      }
    }
  }

  Residue operator()(const Leaf& leaf) const {
    // The low and the high words are summed apart in 128 bits, where they cannot overflow, so the
    // sum needs reducing only once, at the end.
    __uint128_t low = 0;
    __uint128_t high = 0;
    const auto bytes = std::bit_cast<std::array<std::uint8_t, kBytes>>(leaf);
#pragma GCC unroll 32
    for (std::size_t byte = 0; byte < kBytes; ++byte) {
      const Residue& sum = sums_.as<Residue>()[byte * 256 + bytes[byte]];
      low += sum.low();
      high += sum.high();
    }
    return residue(low) + residue(high) * Residue(1, 0);
  }

 private:
  static constexpr std::size_t kBytes = sizeof(Leaf);
  static constexpr std::size_t kTableBytes = kBytes * 256 * sizeof(Residue);

  static Residue residue(__uint128_t value) {
    return {static_cast<std::uint64_t>(value >> 64), static_cast<std::uint64_t>(value)};
  }

  PageArray sums_;
};

}  // namespace

// The population and the sum of digest terms of each square seen so far. The totals lie in one
// array, and two more arrays, indexed by id, give each square's place in it.
class CellCounter::Totals {
 public:
  struct Total {
    BigInt population;
    // The sum of the cells' terms, with positions counted from the square's own top-left corner.
    Residue terms;
  };

  explicit Totals(Store& store)
      : store_(&store),
        quad_places_(store.budget(),
                     Table<Quad>::capacity_for(store.budget().limit()) * sizeof(Place)),
        leaf_places_(store.budget(),
                     Table<Leaf>::capacity_for(store.budget().limit()) * sizeof(Place)),
        totals_(store.budget(), std::size_t{2} * kLeafFlag * sizeof(Total)),
        populations_(store.budget()),
        leaf_terms_(store.budget()),
        forwards_(1, kBases, store.budget()),
        backwards_(1, kInverses, store.budget()),
        stop_check_(store.control()) {}
  ~Totals() { clear(); }

  const Total& of(const Tree& tree) {
    // Fetch the control anew, because Store::unstoppably() may have replaced it.
    stop_check_ = StopCheck(store_->control());
    // Start afresh once the totals take an eighth of the budget, so that they do not crowd out the
    // memo. They are kept while the same tree is asked about again.
    if (totals_.size() > store_->budget().limit() / 8 && tree.root() != last_root_) clear();
    last_root_ = tree.root();
    if (std::exchange(leaf_level_, tree.leaf_level()) != tree.leaf_level()) {
      clear();
      leaf_terms_.prepare(leaf_level_);
    }
    absl::Cleanup if_cut_short = [this] { clear(); };
    quad_places_.resize_to_fill(store_->table<Quad>().capacity() * sizeof(Place));
    leaf_places_.resize_to_fill(store_->table<Leaf>().capacity() * sizeof(Place));
    if (count_ == 0) add(kEmpty, {});
    if (place(tree.root()) == kUnknown) add_all(tree);
    std::move(if_cut_short).Cancel();
    return total(tree.root());
  }

  // Moves the origin of a sum of terms by (dx, dy), neither of which may be negative.
  Residue moved_back(Residue terms, const BigInt& dx, const BigInt& dy) {
    for (int bit = std::max(dx.bit_width(), dy.bit_width()); bit-- > 0;) {
      if (dx.bit(bit)) terms = terms * stride_at(bit, backwards_).x;
      if (dy.bit(bit)) terms = terms * stride_at(bit, backwards_).y;
    }
    return terms;
  }

  void clear() {
    std::destroy_n(totals_.as<Total>(), std::exchange(count_, 0));
    for (PageArray* array : {&quad_places_, &leaf_places_, &totals_}) array->resize(0);
    populations_.set(0);
  }

 private:
  // One more than the index of a square's total in totals_, so that fresh zeroed pages read as
  // kUnknown. kQueued marks a square that add_all() has queued but not yet totalled.
  using Place = std::uint32_t;
  static constexpr Place kUnknown = 0;
  static constexpr Place kQueued = ~Place{0};
  static constexpr std::size_t kLookAhead = 8;
  // The totals of squares above this level are forgotten once the level above has used them. Their
  // populations can be such long numbers that keeping them all would take more memory than the
  // tree.
  static constexpr int kHighestRemembered = 256;

  [[nodiscard]] Place& place(Id id) const {
    return ((id & kLeafFlag) != 0 ? leaf_places_ : quad_places_).as<Place>()[id & ~kLeafFlag];
  }
  [[nodiscard]] const Total& total(Id id) const { return totals_.as<Total>()[place(id) - 1]; }

  void add(Id id, Total total) {
    stop_check_.poll();
    populations_.add(total.population.heap_bytes());
    if ((count_ + 1) * sizeof(Total) > totals_.size())
      totals_.resize_to_fill((count_ + count_ / 4 + 1024) * sizeof(Total));
    std::construct_at(totals_.as<Total>() + count_, std::move(total));
    place(id) = static_cast<Place>(++count_);
  }

  void forget(Id id) {
    const BigInt population = std::exchange(totals_.as<Total>()[place(id) - 1].population, 0);
    populations_.set(populations_.bytes() - population.heap_bytes());
    place(id) = kUnknown;
  }

  // Totals every square of the tree that has no total yet. It goes down the levels to list those
  // squares, and then back up to total them. Working a level at a time, rather than recursively,
  // lets it prefetch many squares ahead.
  void add_all(const Tree& tree) {
    Vector<Id> ids(1, tree.root(), store_->budget());
    Vector<std::size_t> level_starts(1, 0, store_->budget());
    const auto ahead = [&](std::size_t i, std::size_t steps, std::size_t end) {
      return ids[std::min(i + steps * kLookAhead, end - 1)];
    };
    const auto look_ahead = [&](std::size_t i, std::size_t end) {
      prefetch(&store_->quad(ahead(i, 3, end)));
      for (const Id child : store_->quad(ahead(i, 2, end)).children()) prefetch(&place(child));
    };
    int level = tree.level();
    for (; level > leaf_level_ && level_starts.back() < ids.size(); --level) {
      const std::size_t end = ids.size();
      for (std::size_t i = level_starts.back(); i < end; ++i) {
        stop_check_.poll();
        look_ahead(i, end);
        for (const Id child : store_->quad(ids[i]).children()) {
          if (place(child) != kUnknown) continue;
          place(child) = kQueued;
          ids.push_back(child);
        }
      }
      level_starts.push_back(end);
    }
    for (std::size_t i = level_starts.back(); i < ids.size(); ++i) {
      prefetch(&store_->leaf(ahead(i, 1, ids.size())));
      add(ids[i], of_leaf(store_->leaf(ids[i])));
    }
    for (std::size_t below_end = ids.size(); level < tree.level(); ++level) {
      const std::size_t end = level_starts.back();
      level_starts.pop_back();
      const Axes stride = stride_at(level, forwards_);
      for (std::size_t i = level_starts.back(); i < end; ++i) {
        look_ahead(i, end);
        for (const Id child : store_->quad(ahead(i, 1, end)).children()) prefetch(&total(child));
        add(ids[i], of_quad(store_->quad(ids[i]), stride));
      }
      for (std::size_t i = end; i < below_end && level > kHighestRemembered; ++i) forget(ids[i]);
      below_end = end;
    }
  }

  [[nodiscard]] Total of_leaf(const Leaf& leaf) const {
    int population = 0;
    for (std::uint64_t word : leaf.words()) {
      // A cell of many states is several bits. OR them into its first bit and clear the others, so
      // that each cell that is not in state 0 counts once.
      if (leaf_level_ < kLeafLevel) {
        word |= word >> kLeafSide;
        word = (word | word >> 1) & 0x0000'5555'0000'5555;
      }
      if (leaf_level_ < kLeafLevel - 1) word = (word | word >> 2) & 0x1111;
      population += std::popcount(word);
    }
    return {population, leaf_terms_(leaf)};
  }

  [[nodiscard]] Total of_quad(const Quad& quad, const Axes& stride) const {
    const Total& nw = total(quad.nw);
    const Total& ne = total(quad.ne);
    const Total& sw = total(quad.sw);
    const Total& se = total(quad.se);
    return {nw.population + ne.population + sw.population + se.population,
            nw.terms + ne.terms * stride.x + (sw.terms + se.terms * stride.x) * stride.y};
  }

  Store* store_;
  PageArray quad_places_;
  PageArray leaf_places_;
  PageArray totals_;
  std::size_t count_ = 0;
  Id last_root_ = kEmpty;
  int leaf_level_ = 0;
  Charge populations_;
  LeafTerms leaf_terms_;
  Vector<Axes> forwards_;
  Vector<Axes> backwards_;
  StopCheck stop_check_;
};

CellCounter::CellCounter(Store& store) : RootSet(store), totals_(std::make_unique<Totals>(store)) {}

CellCounter::~CellCounter() = default;

BigInt CellCounter::population(const Tree& tree) { return totals_->of(tree).population; }

Residue CellCounter::terms_from(const Tree& tree, const BigInt& x, const BigInt& y) {
  return totals_->moved_back(totals_->of(tree).terms, x - tree.x(), y - tree.y());
}

std::string CellCounter::digest(const Tree& tree, const std::optional<Rect>& box) {
  const Residue terms = box ? terms_from(tree, box->x, box->y) : Residue();
  return absl::StrCat(absl::Hex(terms.high(), absl::kZeroPad16),
                      absl::Hex(terms.low(), absl::kZeroPad16));
}

void CellCounter::forget_dead(const Marker& /*marker*/, ParallelFor /*parallel_for*/) {
  totals_->clear();
}

}  // namespace hashlife
