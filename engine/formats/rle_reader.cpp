#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "engine/core/limits.h"
#include "engine/formats/rle.h"
#include "engine/formats/rle_header.h"
#include "engine/formats/text.h"
#include "engine/tree/state_builder.h"

namespace hashlife {
namespace {

constexpr std::uint32_t kLargestQuickCount = 99'999'999;

// The effect of a character on the quick loop in read_common_items(), given as numbers to compute
// with. In a random soup, a branch on the character would often be mispredicted.
struct Action {
  // The quick loop stops if the count so far is below this. It is 1 for the digit 0, which may not
  // start a count, and huge for any character that the loop does not handle.
  std::uint32_t least_count = 0;
  // The count becomes count * count_factor + digit, so a cell resets it and a blank keeps it.
  std::uint32_t count_factor = 0;
  std::uint32_t digit = 0;
  // These are all ones if the character stands for cells, and for live cells, respectively.
  std::uint32_t run_mask = 0;
  std::uint64_t live_mask = 0;
};

constexpr std::array<Action, 256> kActions = [] {
  std::array<Action, 256> actions{};
  for (Action& action : actions) action.least_count = 1U << 31;
  for (std::uint32_t digit = 0; digit < 10; ++digit) {
    actions['0' + digit] = {
        .least_count = digit == 0 ? 1U : 0U, .count_factor = 10, .digit = digit};
  }
  actions[' '] = actions['\n'] = {.count_factor = 1};
  actions['b'] = actions['.'] = {.run_mask = ~0U};
  actions['o'] = actions['A'] = {.run_mask = ~0U, .live_mask = ~0ULL};
  return actions;
}();

// Adds cells eight at a time for as long as the text is only b and o with no counts, as in
// generated soups. Returns the number of characters taken.
std::size_t add_bare_cells(std::string_view text, RowBuilder& builder) {
  constexpr std::uint64_t kEachByte = 0x0101010101010101;
  constexpr std::uint64_t kGatherBits = 0x0102040810204080;
  std::size_t taken = 0;
  for (std::uint64_t eight = 0; taken + sizeof eight <= text.size(); taken += sizeof eight) {
    std::memcpy(&eight, text.data() + taken, sizeof eight);
    // The lowest bit is 1 in 'o' and 0 in 'b'. Rebuilding the bytes from those bits checks that
    // there is no other character. Multiplying by kGatherBits then moves the eight bits into the
    // top byte.
    const std::uint64_t live = eight & kEachByte;
    if (eight != 'b' * kEachByte + ('o' - 'b') * live) break;
    builder.add_cells(live * kGatherBits >> 56, sizeof eight);
  }
  return taken;
}

class DataReader {
 public:
  DataReader(Reading& reading, const Point& corner)
      : reading_(reading), input_(reading.input), builder_(reading.store, corner.x, corner.y) {}

  Tree read(const BigInt& promised_rows) {
    for (bool more = true; more;) {
      RowBuilder* const bits = builder_.only_plane();
      more = read_rare_item(bits != nullptr ? read_common_items(*bits) : 0);
    }
    if (input_.bytes().starts_with('!')) {
      input_.skip(1);
    } else if (word_line_ != 0) {
      fail_at(word_line_, "the data has no !, and these letters may be cells or a word");
    } else if (builder_.rows() < promised_rows) {
      throw Error(
          Failure::kFile,
          absl::StrCat("the file is cut short: it has no ! and only ", builder_.rows().str(),
                       " of the ", promised_rows.str(), " rows that its header promises"));
    }
    return builder_.finish();
  }

 private:
  // The quick loop: reads runs of two-state cells up to any other character. Returns the count that
  // it was in the middle of, or 0 for none.
  std::uint32_t read_common_items(RowBuilder& builder) {
    input_.skip_to_text();
    input_.skip(add_bare_cells(input_.bytes(), builder));
    const std::string_view text = input_.bytes();
    std::uint32_t count = 0;
    std::uint64_t bits = 0;
    std::uint32_t cells = 0;
    std::size_t at = 0;
    // No bounds check is needed: the zero padding after the text stops the loop.
    for (const char* characters = text.data();; ++at) {
      const Action& action = kActions[static_cast<unsigned char>(characters[at])];
      // A count below least_count wraps around, so one comparison tests both limits.
      if (count - action.least_count > kLargestQuickCount) break;
      const std::uint32_t run = std::max(count, 1U) & action.run_mask;
      count = count * action.count_factor + action.digit;
      if (cells + run >= RowBuilder::kWordCells) [[unlikely]] {
        builder.add_cells(std::exchange(bits, 0), std::exchange(cells, 0));
        if (run >= RowBuilder::kWordCells) {
          builder.add_run(action.live_mask != 0, run);
          continue;
        }
      }
      bits |= (((std::uint64_t{1} << run) - 1) & action.live_mask) << cells;
      cells += run;
    }
    builder.add_cells(bits, cells);
    input_.skip(at);
    return count;
  }

  // Reads the rest of one item of any kind. False at the end of the data.
  bool read_rare_item(std::uint32_t count_so_far) {
    const BigInt count = reading_.read_count(count_so_far);
    const std::string_view text = input_.bytes();
    const BigInt run = count == 0 ? 1 : count;
    const char symbol = text.empty() ? '\0' : text.front();
    if (symbol == 'x' && starts_like_rle_header(input_.line())) {
      input_.fail("a second header follows data that has no !");
    }
    if (symbol == '>' && reading_.quoted && count == 0) {
      input_.skip(1);
    } else if (symbol == '$') {
      input_.skip(1);
      builder_.end_rows(run);
    } else if (symbol == 'b' || symbol == '.') {
      input_.skip(1);
      builder_.add_run(0, run);
    } else if (state_of_capital(symbol) != 0 || (symbol >= 'o' && symbol <= 'z')) {
      const int state = read_state(symbol);
      reading_.note_state(state);
      builder_.add_run(state, run);
    } else {
      return read_other(text, count != 0);
    }
    return true;
  }

  // Reads a state of one or two letters. A line break may come between the two. A letter from p to
  // z with no capital after it is a live cell, as in old collections that highlight cells that way.
  int read_state(char symbol) {
    input_.skip(1);
    if (symbol < 'p' || symbol > 'y') return std::max(state_of_capital(symbol), 1);
    const std::int64_t line = word_line_ == 0 ? input_.line_number() : 0;
    const int capital = input_.skip_to_text() ? state_of_capital(input_.bytes().front()) : 0;
    if (capital == 0 && symbol < 'x' && word_line_ == 0) word_line_ = line;
    if (capital == 0) return 1;
    input_.skip(1);
    return (symbol - 'p' + 1) * kStateLetters + capital;
  }

  // Handles anything that is not a run. Returns true after a comment, and false at the end of the
  // data.
  bool read_other(std::string_view text, bool after_count) {
    const bool comment = text.starts_with('#');
    if (!comment && !text.empty() && !text.starts_with('!') && !text.starts_with("@RULE") &&
        fence_size(input_.line()) == 0) {
      input_.fail(absl::StrCat("unexpected ", excerpt(text.substr(0, 1)), " in the RLE data",
                               text.starts_with('-') ? ": run counts cannot be negative" : ""));
    }
    // Dead cells before the end make no difference, and some programs leave their count behind.
    if (after_count && !text.starts_with('!')) {
      if (text.empty())
        throw Error(Failure::kFile, "the file is cut short: it ends in a run count");
      input_.fail("a run count has no b, o or $ after it");
    }
    if (comment) reading_.comments.read_line(input_);
    return comment;
  }

  Reading& reading_;
  Input& input_;
  StateBuilder builder_;
  // The line of the first letter from p to w that had no capital after it, or 0. If the data never
  // ends in !, that letter may belong to a word of prose, so the file is refused.
  std::int64_t word_line_ = 0;
};

}  // namespace

Tree read_rle(Reading& reading) {
  read_rle_header(reading);
  return DataReader(reading, reading.position.value_or(Point())).read(reading.size->y);
}

}  // namespace hashlife
