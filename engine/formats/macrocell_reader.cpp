#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstring>
#include <limits>

#include "engine/core/limits.h"
#include "engine/formats/macrocell.h"
#include "engine/formats/text.h"
#include "engine/tree/packing.h"

namespace hashlife {
namespace {

using Number = std::uint32_t;  // A node's number: its place in the file, from 1. 0 is empty.
using Children = std::array<Number, 4>;

// Takes a decimal number from the text, which must be a view of an Input: this loads eight bytes at
// once and relies on the padding. Up to seven digits are converted with no branch on their number,
// which would be mispredicted.
bool take_number(std::string_view& text, std::uint64_t& number) {
  constexpr std::uint64_t kEachByte = 0x0101010101010101;
  if (text.starts_with(' ')) text.remove_prefix(1);
  drop_blanks(text);
  std::uint64_t digits = 0;
  std::memcpy(&digits, text.data(), sizeof digits);
  // Digits become bytes from 0 to 9. Any other byte has a bit in its upper half, either as it is or
  // after adding 6, so the lowest bit of `others` marks the end of the number.
  digits ^= '0' * kEachByte;
  const std::uint64_t others = (digits | (digits + 6 * kEachByte)) & 0xf0 * kEachByte;
  const auto size = static_cast<std::size_t>(std::countr_zero(others)) / 8;
  if (size == 0 || size > text.size()) return false;
  if (others == 0) {
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    text.remove_prefix(static_cast<std::size_t>(end - text.data()));
    return error == std::errc();
  }
  // Shift out what follows the number. Then merge neighbours: digits into pairs, pairs into fours,
  // and fours into the whole, as in 1 2 3 4 -> 12 34 -> 1234.
  digits <<= 64 - 8 * size;
  digits = (digits * 10 + (digits >> 8)) & 0x00ff00ff00ff00ff;
  digits = (digits * 100 + (digits >> 16)) & 0x0000ffff0000ffff;
  number = (digits * 10000 + (digits >> 32)) & 0xffffffff;
  text.remove_prefix(size);
  return true;
}

Leaf leaf_of(const std::array<Patch, 4>& patches) {
  const auto rows = std::bit_cast<std::array<std::array<std::uint8_t, kPatchSide>, 4>>(patches);
  Leaf leaf{};
  for (std::size_t y = 0; y < kPatchSide; ++y) {
    leaf.rows[y] = static_cast<std::uint16_t>(rows[0][y] | rows[1][y] << kPatchSide);
    leaf.rows[y + kPatchSide] = static_cast<std::uint16_t>(rows[2][y] | rows[3][y] << kPatchSide);
  }
  return leaf;
}

// The nodes of a file, by number. Interning is fastest in batches, but a node usually depends on
// those just before it. So nodes wait in one queue for each level, and the queues are interned from
// the lowest level up. As a RootSet, this keeps the squares alive through a garbage collection.
class Nodes : public RootSet {
 public:
  struct Node {
    Id id = kEmpty;  // For a node smaller than our leaves, an index into patches_.
    std::uint16_t level = 0;
    bool used = false;
  };

  explicit Nodes(Store& store)
      : RootSet(store),
        nodes_(1, Node{}, store.budget()),
        patches_(1, Patch{}, store.budget()),
        queues_(kQueues, Vector<Waiting>(store.budget()), store.budget()) {}

  [[nodiscard]] std::size_t last() const { return nodes_.size() - 1; }
  Node& operator[](std::size_t number) { return nodes_[number]; }

  // The first patch decides whether the file has 8x8 or 2x2 leaves. Returns false for a later patch
  // of the other kind.
  bool add_patch(int level, Patch patch) {
    if (patches_.size() == 1) leaf_level_ = level + 1;
    add_node(level, static_cast<Id>(patches_.size()));
    patches_.push_back(patch);
    return leaf_level_ == level + 1;
  }

  void add_parent(int level, const Children& children) {
    add_node(level, kEmpty);
    if (children == Children{} || level < leaf_level_) return;
    const auto queue = std::min(static_cast<std::size_t>(level - leaf_level_), kQueues - 1);
    queues_[queue].push_back({static_cast<Number>(last()), children});
    if (++waiting_ == kMostWaiting) intern_waiting();
  }

  [[nodiscard]] bool all_used() const {
    return last() == 0 ||
           std::all_of(nodes_.begin() + 1, nodes_.end() - 1, std::mem_fn(&Node::used));
  }

  Tree finish() {
    if (last() == 0) return Tree(store());
    intern_waiting();
    const Node root = nodes_.back();
    Id id = root.id;
    if (root.level < leaf_level_) id = store().intern(leaf_of({patches_[id]}));
    int level = std::max<int>(root.level, leaf_level_);
    for (; level < Tree::kMinLevel; ++level) id = store().intern(Quad{id, kEmpty, kEmpty, kEmpty});
    const Rect square = macrocell_square(root.level);
    return trimmed(Tree(store(), id, level, square.x, square.y, leaf_level_));
  }

  void keep_needed(Marker& marker) const override {
    for (const Node& read : nodes_) {
      if (read.level >= leaf_level_) marker.keep(read.id);
    }
  }

 private:
  // The last queue takes all higher levels, whose nodes are few. They may depend on each other, so
  // they are interned one at a time.
  static constexpr std::size_t kQueues = 10;
  static constexpr std::size_t kMostWaiting = 4096;

  struct Waiting {
    Number number;
    Children children;
  };

  void add_node(int level, Id id) {
    if (last() == std::numeric_limits<Number>::max()) Budget::exhausted();
    nodes_.push_back({id, static_cast<std::uint16_t>(level)});
  }

  [[nodiscard]] Quad ids_of(const Children& children) const {
    const auto& [nw, ne, sw, se] = children;
    return {nodes_[nw].id, nodes_[ne].id, nodes_[sw].id, nodes_[se].id};
  }

  [[nodiscard]] std::array<Patch, 4> patches_of(const Children& children) const {
    const Quad at = ids_of(children);
    return {patches_[at.nw], patches_[at.ne], patches_[at.sw], patches_[at.se]};
  }

  template <typename Square>
  void intern_queue(Vector<Waiting>& queue, std::size_t batch_size) {
    std::array<Square, kMaxBatch> squares;
    std::array<Id, kMaxBatch> ids;
    for (std::size_t first = 0; first < queue.size(); first += batch_size) {
      const std::size_t count = std::min(batch_size, queue.size() - first);
      for (std::size_t i = 0; i < count; ++i) {
        if constexpr (std::is_same_v<Square, Leaf>) {
          squares[i] = leaf_of(patches_of(queue[first + i].children));
        } else {
          squares[i] = ids_of(queue[first + i].children);
        }
      }
      store().intern(std::span<const Square>(squares.data(), count), ids.data());
      for (std::size_t i = 0; i < count; ++i) nodes_[queue[first + i].number].id = ids[i];
    }
    queue.clear();
  }

  void intern_waiting() {
    intern_queue<Leaf>(queues_.front(), kMaxBatch);
    for (std::size_t i = 1; i < kQueues; ++i) {
      intern_queue<Quad>(queues_[i], i + 1 < kQueues ? kMaxBatch : 1);
    }
    waiting_ = 0;
  }

  Vector<Node> nodes_;
  Vector<Patch> patches_;
  Vector<Vector<Waiting>> queues_;
  std::size_t waiting_ = 0;
  int leaf_level_ = kLeafLevel;
};

class MacrocellReader {
 public:
  explicit MacrocellReader(Reading& reading)
      : reading_(reading), input_(reading.input), nodes_(reading.store) {}

  Tree read() {
    if (input_.line().find_first_of("#$") != std::string_view::npos) {
      input_.fail("more follows [M2] on its line: the file has lost its line breaks");
    }
    if (!reading_.block_rule.empty()) reading_.note_rule(reading_.block_rule);
    input_.skip_line();
    while (input_.skip_to_text()) {
      const std::string_view line = input_.line();
      if (is_digit(line.front())) {
        end_node(line, read_parent(line));
      } else if (line.front() == '.' || line.front() == '*' || line.front() == '$') {
        end_node(line, read_patch(line));
      } else if (line.front() == '#') {
        read_remark(line);
      } else if (fence_size(line) != 0 || line.starts_with("@RULE") ||
                 reading_.only_prose_follows(".*$ 0123456789")) {
        break;
      } else {
        input_.fail("this is not a macrocell node: " + excerpt(line));
      }
    }
    if (!has_timeline_ && !nodes_.all_used()) {
      throw Error(Failure::kFile, "the file is cut short: its last node does not use all the rest");
    }
    return nodes_.finish();
  }

 private:
  void read_remark(std::string_view line) {
    if (line.starts_with(kMacrocellRuleLine) &&
        (reading_.embedded || line.substr(kMacrocellRuleLine.size()).starts_with("@RULE"))) {
      input_.skip(kMacrocellRuleLine.size());
      return read_rule_line(input_, reading_.embedded_rule());
    }
    if (line.starts_with("#R") || line.starts_with("#r ")) {
      reading_.state_rule(line.substr(2));
    } else if (line.starts_with("#G")) {
      reading_.set_generation(line.substr(2));
    } else if (line.starts_with("#FRAME")) {
      has_timeline_ = true;
    } else {
      reading_.comments.read_line(input_);
    }
    input_.skip_line();
  }

  void end_node(std::string_view line, std::string_view rest) {
    drop_blanks(rest);
    if (!rest.empty() && fence_size(rest) == 0) {
      input_.fail(absl::StrCat("unexpected ", excerpt(rest), " after a node"));
    }
    if (line.size() == Input::kLookahead) input_.fail("the line is too long for a node");
    input_.skip(line.size() - rest.size());
  }

  // Reads an 8x8 leaf. Like read_parent(), it returns the rest of the line.
  std::string_view read_patch(std::string_view rest) {
    Patch patch = 0;
    unsigned x = 0;
    unsigned y = 0;
    for (; !rest.empty(); rest.remove_prefix(1)) {
      const char c = rest.front();
      if (c == '$') {
        x = 0;
        ++y;
      } else if (c == '.' || c == '*') {
        if (x >= kPatchSide) input_.fail("a leaf has a row wider than 8 cells");
        if (y >= kPatchSide) input_.fail("a leaf has more than 8 rows");
        patch |= Patch{c == '*' ? 1U : 0U} << (y * kPatchSide + x++);
      } else {
        break;
      }
    }
    add_patch(kLeafLevel - 1, patch);
    return rest;
  }

  void add_patch(int level, Patch patch) {
    if (!nodes_.add_patch(level, patch)) input_.fail("the file has both 8x8 and 2x2 leaves");
  }

  void add_states(std::span<const std::uint64_t, 4> states) {
    constexpr int kSide = 1 << kLowestLeafLevel;
    std::array<std::uint8_t, std::size_t{kSide} * kSide> cells{};
    for (std::size_t i = 0; i < states.size(); ++i) {
      reading_.note_state(states[i]);
      cells[i / 2 * kSide + i % 2] = static_cast<std::uint8_t>(states[i]);
    }
    add_patch(1, patch_of(pack({cells.data(), kSide}, kLowestLeafLevel), 0));
  }

  std::string_view read_parent(std::string_view line) {
    std::string_view rest = line;
    std::array<std::uint64_t, 5> numbers{};
    for (std::uint64_t& number : numbers) {
      if (!take_number(rest, number)) {
        input_.fail("a node needs a level and four children, not " + excerpt(line));
      }
    }
    const int level = admit_level(numbers[0]);
    const std::span<const std::uint64_t, 4> quarters = std::span(numbers).last<4>();
    if (level == 1) {
      add_states(quarters);
      return rest;
    }
    // Node 0 is the empty node of any level. Giving it the expected level saves a branch in use().
    nodes_[0].level = static_cast<std::uint16_t>(level - 1);
    Children children{};
    for (std::size_t i = 0; i < children.size(); ++i) children[i] = use(quarters[i], level - 1);
    nodes_.add_parent(level, children);
    return rest;
  }

  int admit_level(std::uint64_t number) {
    const auto level = static_cast<int>(std::min<std::uint64_t>(number, limits::kLevels + 1));
    if (level == 0) input_.fail("a node has level 0");
    if (level <= highest_level_) return level;
    try {
      reading_.store.admit_level(level);
    } catch (const Error& error) {
      if (error.failure() != Failure::kFile) throw;
      input_.fail(error.what());
    }
    return highest_level_ = level;
  }

  Number use(std::uint64_t number, int level) {
    if (number > nodes_.last()) {
      input_.fail(absl::StrCat("a node refers to node ", number, ", which is not yet defined"));
    }
    Nodes::Node& child = nodes_[number];
    if (child.level != level) {
      input_.fail(absl::StrCat("a child has the wrong level: node ", number, " is of level ",
                               child.level, ", not ", level));
    }
    child.used = true;
    return static_cast<Number>(number);
  }

  Reading& reading_;
  Input& input_;
  Nodes nodes_;
  int highest_level_ = 0;
  bool has_timeline_ = false;
};

}  // namespace

Tree read_macrocell(Reading& reading) { return MacrocellReader(reading).read(); }

}  // namespace hashlife
