#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "engine/formats/rle.h"
#include "engine/formats/text.h"
#include "engine/tree/row_scanner.h"

namespace hashlife {
namespace {

constexpr std::size_t kLineWidth = 70;

// The digits of a run count below 1000. A count of 1 is not written, and so has none.
struct ShortCount {
  std::array<char, 3> digits;
  std::uint8_t size;
};

constexpr std::array<ShortCount, 1000> kShortCounts = [] {
  std::array<ShortCount, 1000> counts{};
  for (std::size_t count = 2; count < counts.size(); ++count) {
    for (std::size_t unit = 100; unit > 0; unit /= 10) {
      if (count < unit) continue;
      counts[count].digits[counts[count].size++] = static_cast<char>('0' + count / unit % 10);
    }
  }
  return counts;
}();

// The write position and its column. As a small local value, it can stay in registers.
struct LineEnd {
  char* next;
  std::size_t column;

  void wrap_before(std::size_t item_size) {
    if (column + item_size > kLineWidth && column > 0) {
      *next++ = '\n';
      column = 0;
    }
    column += item_size;
  }

  void put(std::size_t count, char symbol) {
    const ShortCount text = kShortCounts[count];
    wrap_before(text.size + 1U);
    std::memcpy(next, &kShortCounts[count], sizeof text);
    next[text.size] = symbol;
    next += text.size + 1;
  }
};

// Writes the runs of cells that follow the header, row by row.
class DataWriter {
 public:
  // `left` and `top` give the corner of the bounding box, relative to the corner of the tree.
  DataWriter(Store& store, Output& output, BigInt left, BigInt top)
      : store_(store),
        output_(output),
        blocks_(store.budget()),
        left_(std::move(left)),
        x_(left_),
        y_(std::move(top)) {}

  // Writes one run of cells, under a rule of more than two states.
  void write_run(const Run& run) {
    if (run.y != y_) begin_row(run.y);
    if (run.x != x_) write_item(run.x - x_, ".");
    const int prefix = (run.state - 1) / kStateLetters;
    const std::array letters = {static_cast<char>('o' + prefix),
                                static_cast<char>('A' + (run.state - 1) % kStateLetters)};
    write_item(run.length, std::string_view(letters.data(), 2).substr(prefix == 0 ? 1 : 0));
    x_ = run.x + run.length;
  }

  // Writes a band (one row of leaves) under a rule of two states, 64 cells at a time.
  void write_band(const BigInt& top, std::span<const BandLeaf> leaves) {
    gather_blocks(leaves);
    for (int row = 0; row < kLeafSide; ++row) {
      bool begun = false;
      for (const Block& block : blocks_) {
        const std::uint64_t word = block.rows[static_cast<std::size_t>(row)];
        if (word == 0) continue;
        if (!std::exchange(begun, true)) begin_row(top + row);
        write_word(block.x, word);
      }
    }
  }

  void finish() {
    end_live_run();
    write_item(1, "!");
    output_.write("\n");
  }

 private:
  // 64 columns of a band. Bit i of a row is the cell in column x + i.
  struct Block {
    BigInt x;
    std::array<std::uint64_t, kLeafSide> rows{};
  };

  void gather_blocks(std::span<const BandLeaf> leaves) {
    constexpr int kBlockLevel = 6;
    blocks_.clear();
    for (const auto& [x, id] : leaves) {
      if (blocks_.empty() || x - blocks_.back().x >= 1 << kBlockLevel) blocks_.push_back({x});
      Block& block = blocks_.back();
      const std::uint64_t shift = (x - block.x).low_bits(kBlockLevel);
      const Leaf& leaf = store_.leaf(id);
      for (std::size_t row = 0; row < kLeafSide; ++row) {
        block.rows[row] |= std::uint64_t{leaf.rows[row]} << shift;
      }
    }
  }

  void begin_row(BigInt y) {
    end_live_run();
    if (y != y_) write_item(y - y_, "$");
    y_ = std::move(y);
    x_ = left_;
  }

  // Writes the 64 cells of `word`, which start at column x and are not all dead. The last live run
  // is held back, as the next word may continue it.
  void write_word(const BigInt& x, std::uint64_t word) {
    int start = std::countr_zero(word);
    if (const BigInt gap = x + start - x_; gap != 0) {
      end_live_run();
      write_item(gap, "b");
    }
    // `edges` has a bit wherever a run starts, from the first live cell to the last. Written from
    // bit 0 on, the cells 0110100 give the edges 0101100. take_run() clears the lowest edge and
    // returns the distance to the next.
    const int end = static_cast<int>(std::bit_width(word));
    std::uint64_t edges = (word ^ word << 1) & (~std::uint64_t{0} >> (64 - end));
    const auto take_run = [&] {
      edges &= edges - 1;
      const int from = std::exchange(start, edges == 0 ? end : std::countr_zero(edges));
      return static_cast<std::size_t>(start - from);
    };
    live_run_ += static_cast<std::int64_t>(take_run());
    if (edges != 0) {
      end_live_run();
      LineEnd line{output_.space(), column_};
      line.put(take_run(), 'b');
      std::size_t live = take_run();
      while (edges != 0) {
        line.put(live, 'o');
        line.put(take_run(), 'b');
        live = take_run();
      }
      commit(line);
      live_run_ = static_cast<std::int64_t>(live);
    }
    x_ = x + end;
  }

  void end_live_run() {
    if (live_run_ != 0) write_item(std::exchange(live_run_, 0), "o");
  }

  void write_item(const BigInt& count, std::string_view symbol) {
    LineEnd line{output_.space(), column_};
    if (count < std::ssize(kShortCounts) && symbol.size() == 1) {
      line.put(count.low_bits(16), symbol.front());
      commit(line);
      return;
    }
    const std::optional<std::int64_t> small = count.to_int64();
    std::string item = count == 1 ? "" : (small ? absl::StrCat(*small) : count.str());
    item += symbol;
    line.wrap_before(item.size());
    commit(line);
    output_.write(item);
  }

  void commit(const LineEnd& line) {
    output_.filled_to(line.next);
    column_ = line.column;
  }

  Store& store_;
  Output& output_;
  Vector<Block> blocks_;
  BigInt left_;
  BigInt x_;  // Just after the last live cell.
  BigInt y_;
  std::int64_t live_run_ = 0;  // The length of the live run that is held back.
  std::size_t column_ = 0;
};

}  // namespace

// Assumes the worst case: the run counts take the most digits when all the gaps are equal, both
// within rows and between them.
BigInt estimated_rle_bytes(const BigInt& population, const Rect& box) {
  if (population == 0) return 0;
  const auto digits = [](const BigInt& gap) { return gap < 2 ? 0 : std::ssize(gap.str()); };
  const BigInt rows = std::min(population, box.height);
  return population * (2 + digits(box.width * rows / population)) +
         rows * (1 + digits(box.height / rows));
}

void write_rle(const PatternFile& pattern, const Rect& box, Output& output) {
  output.write(absl::StrCat("#CXRLE Pos=", box.x.str(), ",", box.y.str(),
                            pattern.generation == 0 ? "" : " Gen=" + pattern.generation.str(),
                            "\n"));
  output.write_lines(pattern.comment_lines());
  output.write(absl::StrCat("x = ", box.width.str(), ", y = ", box.height.str(),
                            ", rule = ", pattern.rule.str(), "\n"));
  const Tree& cells = pattern.cells;
  DataWriter writer(cells.store(), output, box.x - cells.x(), box.y - cells.y());
  if (pattern.rule.states() == 2) {
    scan_bands(cells, [&](const BigInt& top, std::span<const BandLeaf> leaves) {
      writer.write_band(top, leaves);
    });
  } else {
    scan_runs(cells, [&](const Run& run) { writer.write_run(run); });
  }
  writer.finish();
  output.write(pattern.rule_to_embed());
}

}  // namespace hashlife
