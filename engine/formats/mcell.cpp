#include "engine/formats/mcell.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "engine/core/limits.h"
#include "engine/formats/text.h"
#include "engine/tree/state_builder.h"

namespace hashlife {
namespace {

// The "Rules table" that MCell calls HistoricalLife.
constexpr std::string_view kHistoricalLife =
    "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";

class McellReader {
 public:
  explicit McellReader(Reading& reading)
      : reading_(reading), input_(reading.input), builder_(reading.store, 0, 0) {}

  Tree read() {
    while (input_.skip_to_text() && fence_size(input_.line()) == 0) {
      std::string_view line = input_.line();
      if (!line.starts_with('#')) input_.fail("a line does not start with #: " + excerpt(line));
      const std::string keyword = absl::AsciiStrToUpper(std::string(take_token(line)));
      if (keyword == "#L") {
        input_.skip(keyword.size());
        read_cells();
      } else {
        read_setting(keyword, without_blanks_around(line));
        input_.skip_line();
      }
    }
    if (!count_.empty() || prefix_ != 0) {
      throw Error(Failure::kFile, "the file is cut short: it ends within a run of cells");
    }
    if (states_ == 0) settle_rule();
    return placed(builder_.finish());
  }

 private:
  void read_setting(const std::string& keyword, std::string_view value) {
    const bool shapes_rule = keyword == "#GAME" || keyword == "#RULE" || keyword == "#GOLLY" ||
                             keyword == "#BOARD" || keyword == "#WRAP";
    if (shapes_rule && states_ != 0) input_.fail(keyword + " comes after the cells");
    if (keyword == "#GAME") {
      game_ = value;
    } else if (keyword == "#GOLLY" || (keyword == "#RULE" && !has_golly_rule_)) {
      has_golly_rule_ = keyword == "#GOLLY";
      reading_.state_rule(value);
    } else if (keyword == "#BOARD") {
      board_ = absl::AsciiStrToLower(std::string(value));
      std::ranges::replace(board_, 'x', ',');
    } else if (keyword == "#WRAP") {
      if (value != "0" && value != "1") input_.fail("#WRAP takes 0 or 1, not " + excerpt(value));
      wraps_ = value == "1";
    } else if (keyword == "#D" || keyword == "#N" || keyword == "#C") {
      reading_.comments.read_line(input_);
    } else if (keyword == "#DIV" && value.find("act=1") != std::string_view::npos) {
      input_.fail("MCell's diversities (#DIV) are not supported");
    } else if (keyword == "#MCELL" && value.find('#') != std::string_view::npos) {
      input_.fail("more follows #MCell on its line: the file has lost its line breaks");
    }
  }

  // Works out the rule and the grid from the settings. MCell calls a family of rules a game. Games
  // other than those named here are refused, since their rules can look like ours but mean
  // something else.
  void settle_rule() {
    const std::string game = absl::AsciiStrToLower(game_);
    if (game == "rules table" && reading_.stated_rule == kHistoricalLife) {
      reading_.stated_rule = "LifeHistory";
    } else if (!has_golly_rule_ && !reading_.rule_replaced() && game != "life" &&
               game != "generations" && game != "larger than life") {
      throw Error(Failure::kFile,
                  absl::StrCat("MCell's game ", excerpt(game_), " is not supported; ",
                               "Life, Generations and Larger than Life are"));
    }
    if (reading_.stated_rule_line == 0) reading_.state_rule("B3/S23");
    if (!board_.empty() && reading_.stated_rule.find(':') == std::string::npos) {
      reading_.stated_rule += (wraps_ ? ":T" : ":P") + board_;
    }
    states_ = reading_.settled_rule().states();
  }

  // Reads one #L line. It may end in the middle of a count or a two-letter state, so count_ and
  // prefix_ carry over to the next.
  void read_cells() {
    if (states_ == 0) settle_rule();
    while (!input_.at_end() && !input_.bytes().starts_with('\n')) {
      const char symbol = input_.bytes().front();
      if (const std::size_t blank = blank_size(input_.bytes())) {
        input_.skip(blank);
        continue;
      }
      if (is_digit(symbol) && prefix_ == 0) {
        if (count_.size() == limits::kDigits) reading_.refuse_digits("a run count");
        count_ += symbol;
      } else if (symbol >= 'a' && symbol <= 'j' && prefix_ == 0) {
        prefix_ = symbol - 'a' + 1;
      } else if (state_of_capital(symbol) != 0 ||
                 (prefix_ == 0 && (symbol == '.' || symbol == '$'))) {
        add_run(symbol);
      } else if (fence_size(input_.line()) != 0) {
        return;
      } else {
        input_.fail(absl::StrCat("unexpected ", excerpt({&symbol, 1}), " in the cells"));
      }
      input_.skip(1);
    }
  }

  void add_run(char symbol) {
    const BigInt count = count_.empty() ? 1 : reading_.integer(count_, "a run count");
    if (count == 0) input_.fail("a run count is 0");
    count_.clear();
    if (symbol == '$') return builder_.end_rows(count);
    // MCell may save a live cell's age as its state, so a state that the rule lacks means alive.
    const int state = std::exchange(prefix_, 0) * kStateLetters + state_of_capital(symbol);
    builder_.add_run(state < states_ ? state : 1, count);
  }

  [[nodiscard]] Tree placed(const Tree& cells) const {
    const Grid& grid = reading_.settled_rule().grid();
    const auto box = bounding_box(cells);
    if (!grid.bounded() || !box) return cells;
    const Rect area = grid.area(*box);
    return cells.moved(area.x + ((area.width + 1 - box->width) >> 1) - box->x,
                       area.y + ((area.height + 1 - box->height) >> 1) - box->y);
  }

  Reading& reading_;
  Input& input_;
  StateBuilder builder_;
  std::string game_ = "Life";
  std::string board_;
  bool wraps_ = false;
  bool has_golly_rule_ = false;
  int states_ = 0;  // The rule's number of states, or 0 until the rule is settled.
  std::string count_;
  int prefix_ = 0;
};

}  // namespace

Tree read_mcell(Reading& reading) { return McellReader(reading).read(); }

}  // namespace hashlife
