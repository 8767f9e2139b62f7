// The @TREE of a rule file: a decision tree in which each node branches on the state of one cell of
// the block.
#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <span>

#include "engine/core/limits.h"
#include "engine/rules/rule_file.h"
#include "engine/rules/scanner.h"

namespace hashlife {
namespace {

class TreeRule : public CellRule {
 public:
  // Each node is a run of `entries`, one for each state. An entry is the index at which a node of
  // the next level down starts or, at the lowest level, the cell's next state.
  TreeRule(Budget& budget, bool moore, Vector<std::uint32_t> entries, std::uint32_t root)
      : CellRule(budget, moore ? BlockRule::kMoore : BlockRule::kVonNeumann),
        order_(std::span(kOrder).subspan(moore ? 0 : 4)),
        entries_(std::move(entries)),
        root_(root) {}

  [[nodiscard]] std::uint8_t next(const Block& block) const override {
    std::uint32_t at = root_;
    for (const Place place : order_) at = entries_[at + block[place]];
    return static_cast<std::uint8_t>(at);
  }

 private:
  static constexpr std::array kOrder = {kNW, kNE, kSW, kSE, kN, kW, kE, kS, kC};

  std::span<const Place> order_;
  Vector<std::uint32_t> entries_;
  std::uint32_t root_;
};

struct TreeHeader {
  std::int64_t states = 0;
  std::int64_t neighbours = 0;
  std::int64_t nodes = 0;
};

TreeHeader read_tree_header(RuleSection& section) {
  TreeHeader header;
  while (header.states == 0 || header.neighbours == 0 || header.nodes == 0) {
    const std::string_view line = section.next().value_or("");
    if (const auto states = RuleSection::value_of(line, "num_states")) {
      header.states = section.number(*states, 2, kMostStates, "num_states");
    } else if (const auto neighbours = RuleSection::value_of(line, "num_neighbors")) {
      if (neighbours != "4" && neighbours != "8") section.fail("num_neighbors must be 4 or 8");
      header.neighbours = neighbours == "4" ? 4 : 8;
    } else if (const auto nodes = RuleSection::value_of(line, "num_nodes")) {
      header.nodes = section.number(*nodes, 1, limits::kRuleBytes, "num_nodes");
    } else {
      section.fail("a tree starts with num_states=, num_neighbors= and num_nodes=");
    }
  }
  return header;
}

}  // namespace

CompiledRule compile_tree(RuleSection& section, Budget& budget) {
  const TreeHeader header = read_tree_header(section);
  Vector<std::uint32_t> entries(budget);
  Vector<std::uint8_t> depths(budget);
  while (const auto line = section.next()) {
    // A forum post may go on after the tree.
    if (std::ssize(depths) == header.nodes && !absl::ascii_isdigit(line->front())) break;
    Scanner text{*line};
    const auto take_below = [&](std::int64_t end, const char* what) {
      text.take_all_of(" \t");
      const auto value = text.number();
      if (!value) section.fail(absl::StrCat("a node is a depth and ", header.states, " numbers"));
      if (*value >= end) section.fail(absl::StrCat("there is no ", what, " ", *value));
      return *value;
    };
    const std::int64_t depth = take_below(header.neighbours + 2, "depth");
    for (std::int64_t state = 0; state < header.states; ++state) {
      const std::int64_t entry = depth == 1 ? take_below(header.states, "state")
                                            : take_below(std::ssize(depths), "earlier node");
      if (depth != 1 && depths[entry] != depth - 1) {
        section.fail(absl::StrCat("node ", entry, " has the wrong depth"));
      }
      entries.push_back(static_cast<std::uint32_t>(depth == 1 ? entry : entry * header.states));
    }
    if (!text.done()) section.fail("a node has more numbers than there are states");
    depths.push_back(static_cast<std::uint8_t>(depth));
  }
  if (std::ssize(depths) != header.nodes) {
    section.fail(absl::StrCat("the tree has ", depths.size(), " nodes, not ", header.nodes));
  }
  if (depths.back() != header.neighbours + 1) section.fail("the last node is not a root");
  const auto root = static_cast<std::uint32_t>(std::ssize(entries) - header.states);
  return {static_cast<int>(header.states),
          std::make_shared<TreeRule>(budget, header.neighbours == 8, std::move(entries), root)};
}

}  // namespace hashlife
