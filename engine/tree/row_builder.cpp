#include "engine/tree/row_builder.h"

#include <algorithm>

namespace hashlife {
namespace {

constexpr int kLeavesInWord = RowBuilder::kWordCells / kLeafSide;

// Half the side of a square around the origin that easily holds (x, y). The builder aligns its
// squares to that one. It is centred on (0, 1), as the root of a macrocell file is, so that the
// tree can be saved in that format without a shift.
BigInt half_side_around(const BigInt& x, const BigInt& y) {
  constexpr int kLeastLevel = 40;
  return BigInt::power_of_two(std::max({kLeastLevel, x.bit_width() + 1, y.bit_width() + 1}));
}

std::uint64_t cells(bool live, unsigned count) {
  return live ? (std::uint64_t{1} << count) - 1 : 0;
}

// Reads a strip from west to east.
class Cursor {
 public:
  Cursor() = default;
  Cursor(std::span<const BigInt> starts, std::span<const Id> ids) : starts_(starts), ids_(ids) {}

  // The strip's square at `column`. Columns must be asked for from west to east, and must include
  // each one at which a run starts.
  Id at(const BigInt& column) {
    if (!done() && next_start() == column) id_ = ids_[next_++];
    return id_;
  }
  [[nodiscard]] bool done() const { return next_ == starts_.size(); }
  [[nodiscard]] const BigInt& next_start() const { return starts_[next_]; }

 private:
  std::span<const BigInt> starts_;
  std::span<const Id> ids_;
  std::size_t next_ = 0;
  Id id_ = kEmpty;
};

// The nearest column at which either strip starts a new run. At least one must have a run left.
const BigInt& next_change(const Cursor& a, const Cursor& b) {
  if (a.done() || b.done()) return (a.done() ? b : a).next_start();
  return std::min(a.next_start(), b.next_start());
}

}  // namespace

// Appends squares to a strip, and interns them in batches. A square that equals the one before just
// continues its run.
template <typename Square>
class RowBuilder::Appender {
 public:
  Appender(RowBuilder& builder, Strip& strip) : builder_(&builder), strip_(&strip) {}

  void add(const BigInt& start, const Square& square) {
    if (square == last_) return;
    if (const std::size_t bytes = start.heap_bytes(); bytes != 0) {
      builder_->strip_starts_.add(bytes);
      strip_->heap_bytes += bytes;
    }
    strip_->starts.push_back(start);
    batch_[count_++] = last_ = square;
    if (count_ == kMaxBatch) flush();
  }

  void flush() {
    builder_->stop_check_.poll();
    const std::size_t first = strip_->ids.size();
    strip_->ids.resize(first + count_);
    builder_->store().intern(std::span<const Square>(batch_.data(), count_),
                             strip_->ids.data() + first);
    count_ = 0;
  }

 private:
  std::array<Square, kMaxBatch> batch_;
  Square last_{};
  std::size_t count_ = 0;
  RowBuilder* builder_;
  Strip* strip_;
};

RowBuilder::RowBuilder(Store& store, const BigInt& x, const BigInt& y)
    : RootSet(store),
      half_(half_side_around(x, y)),
      left_(x + half_),
      top_(y + half_ - 1),
      y_(top_),
      blocks_(store.budget()),
      block_at_(Allocator<Id>(store.budget())),
      block_columns_(store.budget()),
      strips_(store.budget()),
      strip_starts_(store.budget()),
      stop_check_(store.control()) {
  end_rows(0);
}

RowBuilder::Block& RowBuilder::block() {
  // In a crowded band, each row mostly meets the blocks in the order in which the first row made
  // them.
  if (++last_block_ < blocks_.size() && blocks_[last_block_].column == column_)
    return blocks_[last_block_];
  const auto [entry, added] = block_at_.try_emplace(column_, blocks_.size());
  if (added) {
    block_columns_.add(2 * column_.heap_bytes());
    blocks_.push_back({column_});
  }
  return blocks_[last_block_ = entry->second];
}

void RowBuilder::next_word() {
  if (word_ != 0) block().rows[y_.low_bits(kLeafLevel)] = std::exchange(word_, 0);
  column_ += 1;
}

[[gnu::flatten]] void RowBuilder::add_words(std::span<const std::uint64_t> words) {
  for (const std::uint64_t bits : words) {
    word_ |= bits << offset_;
    next_word();
    word_ = bits >> 1 >> (kWordCells - 1 - offset_);
  }
}

void RowBuilder::add_run(bool live, const BigInt& count) {
  const BigInt end = count + offset_;
  if (end < kWordCells) {
    const auto few = static_cast<unsigned>(count.low_bits(kWordLevel));
    add_cells(cells(live, few), few);
    return;
  }
  // Finish the current word. The whole words that follow are not stored: a live run only marks
  // where they start and end, so its length costs nothing.
  word_ |= ~cells(true, offset_) * static_cast<unsigned>(live);
  next_word();
  const auto toggle = [&] {
    if (live) block().toggles ^= 1U << y_.low_bits(kLeafLevel);
  };
  toggle();
  column_ += (end >> kWordLevel) - 1;
  toggle();
  offset_ = static_cast<unsigned>(end.low_bits(kWordLevel));
  word_ = cells(live, offset_);
}

void RowBuilder::end_rows(const BigInt& count) {
  next_word();
  BigInt y = y_ + count;
  if (y >> kLeafLevel != y_ >> kLeafLevel) end_band();
  y_ = std::move(y);
  column_ = left_ >> kWordLevel;
  offset_ = static_cast<unsigned>(left_.low_bits(kWordLevel));
}

BigInt RowBuilder::rows() const {
  const auto [column, row] = position();
  return row + (column != 0 ? 1 : 0);
}

RowBuilder::Strip& RowBuilder::push_strip(int level, BigInt row) {
  store().admit_level(level);
  Budget& budget = store().budget();
  const std::size_t bytes = row.heap_bytes();
  strip_starts_.add(bytes);
  return strips_.emplace_back(
      Strip{level, std::move(row), Vector<BigInt>(budget), Vector<Id>(budget), bytes});
}

// Turns the blocks of the current band into a strip of leaves.
void RowBuilder::end_band() {
  if (blocks_.empty()) return;
  // A strip can be raised once nothing more can be added to its parent row of squares, that is,
  // once this band lies south of that row.
  while (!strips_.empty() && strips_.back().row >> 1 != y_ >> (strips_.back().level + 1)) {
    raise_last_strip();
  }

  block_at_.clear();
  std::ranges::sort(blocks_, {}, &Block::column);
  Appender<Leaf> band(*this, push_strip(kLeafLevel, y_ >> kLeafLevel));
  Leaf between{};  // What lies between blocks: each row is wholly live or wholly dead.
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    const Block& here = blocks_[i];
    for (unsigned toggles = here.toggles; toggles != 0; toggles &= toggles - 1)
      between.rows[std::countr_zero(toggles)] ^= cells(true, kLeafSide);
    // In this form the compiler turns the loops into a few shuffles.
    const auto pieces =
        std::bit_cast<std::array<std::uint16_t, kLeafSide * kLeavesInWord>>(here.rows);
    std::array<Leaf, kLeavesInWord> leaves{};
    for (std::size_t y = 0; y < kLeafSide; ++y) {
      for (std::size_t part = 0; part < leaves.size(); ++part)
        leaves[part].rows[y] = between.rows[y] | pieces[y * kLeavesInWord + part];
    }
    BigInt start = here.column * kLeavesInWord;
    for (const Leaf& leaf : leaves) {
      band.add(start, leaf);
      start += 1;
    }
    if (i + 1 == blocks_.size() || blocks_[i + 1].column != here.column + 1) {
      band.add(start, between);
    }
  }
  band.flush();
  blocks_.clear();
  block_columns_.set(0);
}

// Replaces the last strip, and its northern partner if there is one, with a strip one level up.
void RowBuilder::raise_last_strip() {
  const std::size_t last = strips_.size() - 1;
  const int level = strips_[last].level;
  const std::size_t first = last > 0 && strips_[last - 1].level == level ? last - 1 : last;
  Appender<Quad> raised(*this, push_strip(level + 1, strips_[last].row >> 1));
  Cursor north;
  Cursor south;
  std::size_t freed = 0;
  for (std::size_t i = first; i <= last; ++i) {
    (strips_[i].row.bit(0) ? south : north) = Cursor(strips_[i].starts, strips_[i].ids);
    freed += strips_[i].heap_bytes;
  }

  BigInt column;
  // Once a Quad's western and eastern halves are equal, the same Quad repeats until one of the two
  // strips changes, so the loop can skip to there.
  bool repeats = true;
  while (!repeats || !north.done() || !south.done()) {
    column = repeats ? next_change(north, south) >> 1 : column + 1;
    const BigInt west = column + column;
    const BigInt east = west + 1;
    const Quad quad{north.at(west), north.at(east), south.at(west), south.at(east)};
    raised.add(column, quad);
    repeats = quad.nw == quad.ne && quad.sw == quad.se;
  }
  raised.flush();

  strips_.erase(strips_.begin() + static_cast<std::ptrdiff_t>(first), strips_.end() - 1);
  strip_starts_.set(strip_starts_.bytes() - freed);
}

Tree RowBuilder::finish() {
  next_word();
  end_band();
  if (strips_.empty()) return Tree(store());
  const auto is_root = [](const Strip& strip) {
    return strip.level >= Tree::kMinLevel && strip.starts.back() == strip.starts.front() + 1;
  };
  while (strips_.size() > 1 || !is_root(strips_.back())) raise_last_strip();
  const Strip& root = strips_.back();
  return trimmed(Tree(store(), root.ids.front(), root.level,
                      (root.starts.front() << root.level) - half_,
                      (root.row << root.level) - half_ + 1));
}

void RowBuilder::keep_needed(Marker& marker) const {
  for (const Strip& strip : strips_) {
    for (const Id id : strip.ids) marker.keep(id);
  }
}

}  // namespace hashlife
