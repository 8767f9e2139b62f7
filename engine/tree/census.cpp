#include "engine/tree/census.h"

#include <absl/strings/str_cat.h>

#include <array>
#include <bit>

#include "engine/core/hash_map.h"
#include "engine/tree/residue.h"

namespace hashlife {
namespace {

struct Axes {
  Residue x;
  Residue y;
};

// The first 38 digits of pi and of e, and their inverses.
constexpr Axes kBases = {{0x17a27cc3ed6cf7ee, 0xaae7b57d8c88bd69},
                         {0x1473386a370d2bdc, 0xe94bdbf96935e2d1}};
constexpr Axes kInverses = {{0x44dfc1e4d0282b61, 0xb0097d20ae1a842f},
                            {0x02a60f0db64e7345, 0x01a18f559b01f9f8}};
constexpr Residue kOne(0, 1);

// What moving a cell by 2^level does to its term.
class Strides {
 public:
  Strides(const Axes& bases, Budget& budget) : squares_(1, bases, budget) {}

  Axes operator[](int level) {
    while (std::ssize(squares_) <= level) {
      const Axes last = squares_.back();
      squares_.push_back({last.x * last.x, last.y * last.y});
    }
    return squares_[static_cast<std::size_t>(level)];
  }

 private:
  Vector<Axes> squares_;
};

// The digest's terms for each byte of a leaf, summed ahead for every value of that byte.
class LeafTerms {
 public:
  explicit LeafTerms(Budget& budget) : sums_(std::size_t{kBytes} * 256, budget) {
    Residue row_start = kOne;
    Residue term;
    for (std::size_t byte = 0; byte < kBytes; ++byte) {
      if (byte % 2 == 0) term = std::exchange(row_start, row_start * kBases.y);
      Residue* sums = &sums_[byte * 256];
      for (unsigned bit = 1; bit < 256; bit *= 2, term = term * kBases.x) {
        for (unsigned lower = 0; lower < bit; ++lower) sums[bit + lower] = sums[lower] + term;
      }
    }
  }

  Residue operator()(const Leaf& leaf) const {
    // Sums of single words cannot overflow, so one reduction serves them all.
    __uint128_t low = 0;
    __uint128_t high = 0;
    const auto bytes = std::bit_cast<std::array<std::uint8_t, kBytes>>(leaf);
    for (std::size_t byte = 0; byte < kBytes; ++byte) {
      const Residue& sum = sums_[byte * 256 + bytes[byte]];
      low += sum.low();
      high += sum.high();
    }
    return residue(low) + residue(high) * Residue(1, 0);
  }

 private:
  static constexpr std::size_t kBytes = sizeof(Leaf);

  static Residue residue(__uint128_t value) {
    return {static_cast<std::uint64_t>(value >> 64), static_cast<std::uint64_t>(value)};
  }

  Vector<Residue> sums_;
};

}  // namespace

class Census::Totals {
 public:
  struct Total {
    BigInt population;
    Residue terms;  // From the square's own corner.
  };

  explicit Totals(Store& store)
      : store_(&store),
        known_(Allocator<Id>(store.budget())),
        populations_(store.budget()),
        leaf_terms_(store.budget()),
        forwards_(kBases, store.budget()),
        backwards_(kInverses, store.budget()),
        heartbeat_(store.control()) {}

  Total of(Id id, int level) {
    if (id == kEmpty) return {};
    if (const auto known = known_.find(id); known != known_.end()) return known->second;
    heartbeat_.beat();
    Total total =
        level == kLeafLevel ? of_leaf(store_->leaf(id)) : of_quad(store_->quad(id), level);
    populations_.add(total.population.heap_bytes());
    known_.emplace(id, total);
    return total;
  }

  Residue moved_back(Residue terms, const BigInt& dx, const BigInt& dy) {
    for (int bit = std::max(dx.bit_width(), dy.bit_width()); bit-- > 0;) {
      if (dx.bit(bit)) terms = terms * backwards_[bit].x;
      if (dy.bit(bit)) terms = terms * backwards_[bit].y;
    }
    return terms;
  }

  void clear() {
    known_ = HashMap<Id, Total>(known_.get_allocator());
    populations_.set(0);
  }

 private:
  [[nodiscard]] Total of_leaf(const Leaf& leaf) const {
    int population = 0;
    for (const std::uint64_t word : leaf.words()) population += std::popcount(word);
    return {population, leaf_terms_(leaf)};
  }

  Total of_quad(const Quad& quad, int level) {
    for (const Id child : quad.children()) known_.prefetch(child);
    const Total nw = of(quad.nw, level - 1);
    const Total ne = of(quad.ne, level - 1);
    const Total sw = of(quad.sw, level - 1);
    const Total se = of(quad.se, level - 1);
    const Axes stride = forwards_[level - 1];
    return {nw.population + ne.population + sw.population + se.population,
            nw.terms + ne.terms * stride.x + (sw.terms + se.terms * stride.x) * stride.y};
  }

  const Store* store_;
  HashMap<Id, Total> known_;
  Charge populations_;
  LeafTerms leaf_terms_;
  Strides forwards_;
  Strides backwards_;
  Heartbeat heartbeat_;
};

Census::Census(Store& store) : Holder(store), totals_(std::make_unique<Totals>(store)) {}

Census::~Census() = default;

BigInt Census::population(const Tree& tree) {
  return totals_->of(tree.root(), tree.level()).population;
}

std::string Census::digest(const Tree& tree, const std::optional<Rect>& box) {
  Residue terms = totals_->of(tree.root(), tree.level()).terms;
  if (box) terms = totals_->moved_back(terms, box->x - tree.x(), box->y - tree.y());
  return absl::StrCat(absl::Hex(terms.high(), absl::kZeroPad16),
                      absl::Hex(terms.low(), absl::kZeroPad16));
}

void Census::forget_dead(const Marker& /*marker*/, Spread /*spread*/) { totals_->clear(); }

}  // namespace hashlife
