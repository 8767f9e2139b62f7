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

// A count as it is written, which for 1 is not at all.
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

// The end of the text, as a value that the compiler can keep in registers.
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

class DataWriter {
 public:
  // The corner of the bounding box, counted from the tree's.
  DataWriter(Store& store, Output& output, BigInt left, BigInt top)
      : store_(store),
        output_(output),
        blocks_(store.budget()),
        left_(std::move(left)),
        x_(left_),
        y_(std::move(top)) {}

  // For a rule of more than two states.
  void write_run(const Run& run) {
    if (run.y != y_) begin_row(run.y);
    if (run.x != x_) write_item(run.x - x_, ".");
    const int prefix = (run.state - 1) / kStateLetters;
    const std::array letters = {static_cast<char>('o' + prefix),
                                static_cast<char>('A' + (run.state - 1) % kStateLetters)};
    write_item(run.length, std::string_view(letters.data(), 2).substr(prefix == 0 ? 1 : 0));
    x_ = run.x + run.length;
  }

  // For two states, a word at a time.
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

  // The word's last live run stays open, as the next word may continue it.
  void write_word(const BigInt& x, std::uint64_t word) {
    int start = std::countr_zero(word);
    if (const BigInt gap = x + start - x_; gap != 0) {
      end_live_run();
      write_item(gap, "b");
    }
    // A bit for each cell that differs from the one before, within the live cells' extent.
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
  std::int64_t live_run_ = 0;  // Not yet written.
  std::size_t column_ = 0;
};

}  // namespace

// Counts take the most digits when the gaps are all equal, within rows and between them.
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
