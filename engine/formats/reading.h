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
  // Records the rule that the file states. It replaces any earlier one, which is never looked up
  // and so may be unknown.
  void state_rule(std::string_view text);
  // Looks up the rule on the first call, and returns the same one afterwards. The rule's definition
  // may follow the cells, so most formats call this only at the end.
  const Rule& settled_rule();

  // Notes that a cell has this state, so that check_states() can test it once the rule is known.
  void note_state(std::uint64_t state) {
    if (state >= kMostStates || (state > 1 && first_lines_[state] == 0)) note_new_state(state);
  }
  // Throws for the first cell whose state the rule lacks.
  void check_states();

  // The errors from these three name the current line.
  BigInt integer(std::string_view text, const std::string& what);
  void set_generation(std::string_view text);
  [[noreturn]] void refuse_digits(const std::string& what);
  // Reads a run count, or returns 0 if there is none. `so_far` is the value of any digits that the
  // caller has already read.
  BigInt read_count(std::uint32_t so_far = 0);

  // Calls state_rule() if the text is a rule that needs no file, and returns whether it did. This
  // is for text that may or may not be meant as a rule.
  bool note_rule(std::string_view text);
  // The same for a line such as "Rule: B36/S23".
  bool note_labelled_rule(std::string_view line);
  // Whether the rest of the file is a short piece of prose, such as a signature. `marks` are the
  // characters of the format's data: a line that starts with two of them is not prose.
  bool only_prose_follows(std::string_view marks);

  // Reads from an @RULE line to the end of the file. Once its table or tree has begun, it also
  // stops at a code fence and, if the pattern is still `awaited`, at the start of a pattern.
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

  std::optional<Point> position;  // Where the cells start, if the file says.
  // The size that an RLE header gives, which places the cells on a bounded grid.
  std::optional<Point> size;
  // From #P and #R lines, which count only if Life 1.05 cells follow.
  std::optional<Point> block_corner;
  std::string block_rule;
  bool in_xlife_list = false;  // A bare #A or #R came last, so coordinates may follow.
  std::string indentation;     // The indentation of the line on which the pattern starts.
  bool quoted = false;         // Whether lines start with >, as in a quoted reply.

 private:
  void note_new_state(std::uint64_t state);

  std::optional<Rule> rule_;
  // The line on which each state first occurs, or 0.
  std::array<std::int64_t, kMostStates> first_lines_{};
};

}  // namespace hashlife
