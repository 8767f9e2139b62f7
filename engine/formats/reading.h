#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "engine/core/bigint.h"
#include "engine/formats/comments.h"
#include "engine/formats/input.h"
#include "engine/formats/rule_search.h"
#include "engine/tree/tree.h"

namespace hashlife {

// A file that is being read, and what it has said so far about anything but its cells.
struct Reading {
  Reading(Store& into, Input& from, const RuleOptions& options)
      : store(into), input(from), comments(into.budget()), rule_options(options) {}

  // Whether the caller gives a rule, and not just a grid.
  [[nodiscard]] bool rule_replaced() const {
    return rule_options.rule && !rule_options.rule->starts_with(':');
  }
  // Replaces any rule that was stated before, which then need not be one that we know.
  void state_rule(std::string_view text);
  // Finds the rule. Its definition may follow the cells, so most formats leave this to the end.
  const Rule& settled_rule();

  // Notes a cell's state, for when the rule is known.
  void note_state(std::uint64_t state) {
    if (state >= kMostStates || (state > 1 && first_lines_[state] == 0)) note_new_state(state);
  }
  // Throws for the first cell whose state the rule lacks.
  void check_states();

  // These throw, naming the current line.
  BigInt integer(std::string_view text, const std::string& what);
  void set_generation(std::string_view text);
  [[noreturn]] void refuse_digits(const std::string& what);
  // Reads a count, if there is one, whose first digits gave `so_far`. It is 0 if there is none.
  BigInt read_count(std::uint32_t so_far = 0);

  // States a rule that is mentioned in passing, if it is one that needs no file. False if not.
  bool note_rule(std::string_view text);
  // The same for a line such as "Rule: B36/S23".
  bool note_labelled_rule(std::string_view line);
  // Whether the rest of the file is a few lines of words, none of which starts with two `marks`.
  bool only_prose_follows(std::string_view marks);

  // Reads from an @RULE line to the end of the file. After its table or tree, a code fence ends it
  // too, and so does a pattern if one is `awaited`.
  void read_embedded_rule(bool awaited);
  RuleText& embedded_rule();
  // Keeps the text that follows the cells as comments, and reads to the end of the file.
  void read_trailer();

  Store& store;
  Input& input;
  Comments comments;
  const RuleOptions& rule_options;
  std::string stated_rule;
  std::int64_t stated_rule_line = 0;
  std::shared_ptr<RuleText> embedded;
  BigInt generation;

  struct Point {
    BigInt x;
    BigInt y;
  };
  std::optional<Point> position;  // Where the cells start, if the file says.
  // The size that an RLE header gives, which places the cells on a bounded grid.
  std::optional<Point> size;
  // From #P and #R lines, which count only if Life 1.05 cells follow.
  std::optional<Point> block_corner;
  std::string block_rule;
  bool in_xlife_list = false;  // A bare #A or #R came last, so coordinates may follow.
  std::string indentation;     // Of the line on which the pattern starts.
  bool quoted = false;         // As in a reply, where each line starts with >.

 private:
  void note_new_state(std::uint64_t state);

  std::optional<Rule> rule_;
  std::array<std::int64_t, kMostStates> first_lines_{};  // Of each state, or 0.
};

}  // namespace hashlife
