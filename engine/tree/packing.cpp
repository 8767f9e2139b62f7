#include "engine/tree/packing.h"

#include <algorithm>
#include <cstring>
#include <numeric>

#include "engine/tree/edit.h"
#include "engine/tree/rewrite.h"

namespace hashlife {
namespace {

// A mask with the lowest `bits` bits set in every group of `period` bits: stripes(2, 8) is
// 0x0303...03.
constexpr std::uint64_t stripes(unsigned bits, unsigned period) {
  std::uint64_t mask = 0;
  for (unsigned at = 0; at < 64; at += period) mask |= ((std::uint64_t{1} << bits) - 1) << at;
  return mask;
}

// Moves eight adjacent groups of kBits bits into the low ends of eight bytes. Each of the three
// steps splits every run of groups in two, and shifts the upper half up to its place.
template <unsigned kBits>
std::uint64_t widened(std::uint64_t word) {
  constexpr std::array kMasks = {stripes(4 * kBits, 32), stripes(2 * kBits, 16), stripes(kBits, 8)};
  word = (word | word << (32 - 4 * kBits)) & kMasks[0];
  word = (word | word << (16 - 2 * kBits)) & kMasks[1];
  return (word | word << (8 - kBits)) & kMasks[2];
}

// The inverse of widened(): gathers the lowest kBits bits of each of eight bytes.
template <unsigned kBits>
std::uint64_t squeezed(std::uint64_t word) {
  constexpr std::array kMasks = {stripes(kBits, 8), stripes(2 * kBits, 16), stripes(4 * kBits, 32),
                                 stripes(8 * kBits, 64)};
  word &= kMasks[0];
  word = (word | word >> (8 - kBits)) & kMasks[1];
  word = (word | word >> (16 - 2 * kBits)) & kMasks[2];
  return (word | word >> (32 - 4 * kBits)) & kMasks[3];
}

// Converts between bytes and leaves whose cells are kBits by kBits bits. It handles kPiece cells at
// a time, as one word. A state has at most eight bits, so it uses at most two rows of its cell.
template <unsigned kBits>
struct Layout {
  static constexpr std::size_t kSide = kLeafSide / kBits;
  static constexpr std::size_t kPiece = std::min<std::size_t>(kSide, 8);
  static constexpr std::size_t kRowsUsed = std::min(kBits, 2U);

  static void unpack(const Leaf leaf, Bytes to) {
    for (std::size_t y = 0; y < kSide; ++y, to = to.at(0, 1)) {
      for (std::size_t x = 0; x < kSide; x += kPiece) {
        std::uint64_t cells = 0;
        if constexpr (kBits == 4) {
          // Both rows of bits fit one word.
          cells =
              widened<kBits>(leaf.rows[y * kBits] | std::uint64_t{leaf.rows[y * kBits + 1]} << 16);
          cells |= cells >> 32 << kBits;
        } else {
          for (std::size_t row = 0; row < kRowsUsed; ++row) {
            const std::uint64_t bits = leaf.rows[y * kBits + row] >> x & stripes(8 * kBits, 64);
            cells |= widened<kBits>(bits) << row * kBits;
          }
        }
        std::memcpy(to.cells + x, &cells, kPiece);
      }
    }
  }

  static Leaf pack(Bytes from) {
    Leaf leaf{};
    for (std::size_t y = 0; y < kSide; ++y, from = from.at(0, 1)) {
      for (std::size_t x = 0; x < kSide; x += kPiece) {
        std::uint64_t cells = 0;
        std::memcpy(&cells, from.cells + x, kPiece);
        for (std::size_t row = 0; row < kRowsUsed; ++row) {
          leaf.rows[y * kBits + row] |= squeezed<kBits>(cells >> row * kBits) << x;
        }
      }
    }
    return leaf;
  }
};

template <typename Use>
auto with_layout(int leaf_level, Use use) {
  if (leaf_level == kLeafLevel) return use(Layout<1>());
  return leaf_level == kLowestLeafLevel ? use(Layout<4>()) : use(Layout<2>());
}

Bytes quarter_of(Bytes square, int level, std::size_t quarter) {
  return square.at(static_cast<std::ptrdiff_t>(quarter % 2) << (level - 1),
                   static_cast<std::ptrdiff_t>(quarter / 2) << (level - 1));
}

constexpr StateMap kSameStates = [] {
  StateMap map{};
  std::iota(map.begin(), map.end(), 0);
  return map;
}();

// Merges kSources trees that cover the same square into one, and converts their leaves from level
// `from` to level `to`. A cell's new state is the OR of map[state] << n over the sources n. With
// one source this maps states, and with several it joins planes of bits.
template <std::size_t kSources>
Tree joined_planes(const std::array<Id, kSources>& roots, const Tree& frame, const StateMap& map,
                   int leaf_level) {
  using Key = std::array<Id, kSources>;
  Store& store = frame.store();
  const auto quarter = [&](Key ids, int /*level*/, unsigned i) {
    for (Id& id : ids) id = store.child(id, i);
    return ids;
  };
  // Squares of this level hold whole leaves of every kind.
  const auto convert = [&](const Key& ids) {
    LeafCells cells{};
    LeafCells part{};
    for (std::size_t bit = 0; bit < kSources; ++bit) {
      if (ids[bit] == kEmpty) continue;
      unpack(store, ids[bit], kLeafLevel, frame.leaf_level(), {part.data(), kLeafSide});
      for (std::size_t i = 0; i < cells.size(); ++i) cells[i] |= map[part[i]] << bit;
    }
    return pack(store, {cells.data(), kLeafSide}, kLeafLevel, leaf_level);
  };
  const Id root = rewritten(store, roots, frame.level(), kLeafLevel, kOnlyEmpty, quarter, convert);
  return {store, root, frame.level(), frame.x(), frame.y(), leaf_level};
}

// Supplies the leaves of a rectangle of cells whose top-left corner is (0, 0).
struct LeafSource {
  int leaf_level;
  std::int64_t width;
  std::int64_t height;
  LeafAt leaf_at;
};

// Builds the square of this level whose corner is (x, y). Every square is added to `pins`, because
// interning the next may start a collection.
Id build(PinnedIds& pins, const LeafSource& source, std::int64_t x, std::int64_t y, int level) {
  constexpr int kLevelOfChecks = 8;
  if (x >= source.width || y >= source.height) return kEmpty;
  if (level == source.leaf_level) return pins.add(pins.store().intern(source.leaf_at(x, y)));
  if (level == kLevelOfChecks) pins.store().control().check();
  const std::int64_t half = std::int64_t{1} << --level;
  std::array<Id, 4> children{};
  for (int i = 0; i < 4; ++i)
    children[i] = build(pins, source, x + i % 2 * half, y + i / 2 * half, level);
  return pins.add(pins.store().intern(quad_at(children.data())));
}

}  // namespace

void unpack(const Leaf& leaf, int leaf_level, Bytes to) {
  with_layout(leaf_level, [&](auto layout) { layout.unpack(leaf, to); });
}

Leaf pack(Bytes from, int leaf_level) {
  return with_layout(leaf_level, [&](auto layout) { return layout.pack(from); });
}

Leaf pack_part(Bytes from, std::int64_t columns, std::int64_t rows, int leaf_level) {
  const std::int64_t side = std::int64_t{1} << leaf_level;
  if (columns >= side && rows >= side) return pack(from, leaf_level);
  LeafCells cells{};
  for (std::int64_t y = 0; y < std::min(rows, side); ++y)
    std::copy_n(from.at(0, y).cells, std::min(columns, side), &cells[y * side]);
  return pack({cells.data(), side}, leaf_level);
}

Leaf occupied_cells(const Leaf& leaf, int from, int to) {
  if (from == kLeafLevel) return leaf;
  LeafCells cells{};
  unpack(leaf, from, {cells.data(), kLeafSide});
  for (std::uint8_t& state : cells) state = state != 0 ? 0xff : 0;
  return pack({cells.data(), kLeafSide}, to);
}

int highest_state(const Tree& tree) {
  Store& store = tree.store();
  HashMap<Id, bool> seen(Allocator<Id>(store.budget()));
  std::uint8_t highest = 0;
  StopCheck stop_check(store.control());
  for (Vector<Id> unseen(1, tree.root(), store.budget()); !unseen.empty(); stop_check.poll()) {
    const Id id = unseen.back();
    unseen.pop_back();
    if (!seen.try_emplace(id).second) continue;
    if ((id & kLeafFlag) == 0) {
      for (const Id child : store.quad(id).children()) unseen.push_back(child);
      continue;
    }
    LeafCells cells{};
    unpack(store.leaf(id), tree.leaf_level(), {cells.data(), kLeafSide});
    highest = std::max(highest, std::ranges::max(cells));
  }
  return highest;
}

void unpack(const Store& store, Id id, int level, int leaf_level, Bytes to) {
  if (id == kEmpty && level > leaf_level) {
    for (int y = 0; y < 1 << level; ++y) std::fill_n(to.at(0, y).cells, 1 << level, 0);
    return;
  }
  if (level == leaf_level) return unpack(store.leaf(id), leaf_level, to);
  for (std::size_t i = 0; const Id child : store.quad(id).children()) {
    unpack(store, child, level - 1, leaf_level, quarter_of(to, level, i++));
  }
}

Id pack(Store& store, Bytes from, int level, int leaf_level) {
  PinnedIds pins(store);
  const auto leaf_at = [&](std::int64_t x, std::int64_t y) {
    return pack(from.at(x, y), leaf_level);
  };
  return build(pins, {leaf_level, 1 << level, 1 << level, leaf_at}, 0, 0, level);
}

Tree built_from_leaves(Store& store, int leaf_level, std::int64_t width, std::int64_t height,
                       LeafAt leaf_at) {
  PinnedIds pins(store);
  const int level = std::max(BigInt(std::max(width, height) - 1).bit_width(), Tree::kMinLevel);
  const Id root = build(pins, {leaf_level, width, height, leaf_at}, 0, 0, level);
  return {store, root, level, 0, 0, leaf_level};
}

Tree with_states_mapped(const Tree& tree, const StateMap& map, int leaf_level) {
  return joined_planes<1>({tree.root()}, tree, map, leaf_level);
}

Tree repacked(const Tree& tree, int leaf_level) {
  return tree.leaf_level() == leaf_level ? tree : with_states_mapped(tree, kSameStates, leaf_level);
}

Tree occupied(const Tree& tree) {
  if (tree.leaf_level() == kLeafLevel) return tree;
  StateMap map{};
  std::fill(map.begin() + 1, map.end(), 1);
  return with_states_mapped(tree, map, kLeafLevel);
}

Tree from_planes(std::span<Tree> planes) {
  Tree frame = planes.back();
  for (const Tree& plane : planes) {
    if (!plane.empty()) frame = padded_around(frame, plane.square());
  }
  std::array<Id, 8> roots{};
  for (std::size_t bit = 0; bit < planes.size(); ++bit) {
    planes[bit] = reframed(planes[bit], frame.x(), frame.y(), frame.level());
    roots[bit] = planes[bit].root();
  }
  return trimmed(joined_planes(roots, frame, kSameStates, leaf_level_for(1 << planes.size())));
}

}  // namespace hashlife
