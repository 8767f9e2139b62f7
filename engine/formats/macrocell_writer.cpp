#include <absl/strings/str_cat.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <limits>

#include "engine/core/hash_map.h"
#include "engine/core/prefetch.h"
#include "engine/formats/macrocell.h"
#include "engine/tree/packing.h"

namespace hashlife {
namespace {

using Number = std::uint32_t;  // A node's number: its place in the file, from 1. 0 is empty.

class NodeWriter {
 public:
  NodeWriter(Store& store, int leaf_level, Output& output)
      : store_(store),
        leaf_level_(leaf_level),
        output_(output),
        squares_(Allocator<Id>(store.budget())),
        patches_(Allocator<Id>(store.budget())) {}

  // Writes a square's descendants and then the square, skipping any that are already written.
  // Returns its number.
  Number write(Id id, int level) {
    if (id == kEmpty) return 0;
    if (const auto known = squares_.find(id); known != squares_.end()) return known->second;
    std::array<Number, 4> children{};
    if (level == leaf_level_) {
      children = write_patches(store_.leaf(id));
    } else {
      const std::array<Id, 4> quarters = store_.quad(id).children();
      for (const Id quarter : quarters) look_ahead(quarter, level - 1);
      for (std::size_t i = 0; i < children.size(); ++i) children[i] = write(quarters[i], level - 1);
    }
    return write_parent(id, level, children);
  }

 private:
  void look_ahead(Id id, int level) const {
    squares_.prefetch(id);
    if (level == leaf_level_) {
      prefetch(&store_.leaf(id));
    } else {
      prefetch(&store_.quad(id));
    }
  }

  // Not inlined, like write_parent(), to keep the recursion's frames small.
  [[gnu::noinline]] std::array<Number, 4> write_patches(const Leaf& leaf) {
    std::array<Number, 4> numbers{};
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      const Patch patch = patch_of(leaf, i);
      if (patch == 0) continue;
      Number& number = patches_[patch];
      if (number == 0)
        number = leaf_level_ == kLeafLevel ? write_patch(patch) : write_states(leaf, i);
      numbers[i] = number;
    }
    return numbers;
  }

  Number write_patch(Patch patch) {
    char* next = output_.space();
    for (; patch != 0; patch >>= kPatchSide) {
      // Write all eight cells, but advance only past the last live one, so that the trailing dead
      // cells are overwritten.
      for (unsigned x = 0; x < kPatchSide; ++x) next[x] = ".*"[patch >> x & 1];
      next += std::bit_width(patch & 0xff);
      *next++ = '$';
    }
    return end_node(next);
  }

  Number write_states(const Leaf& leaf, std::size_t quarter) {
    constexpr std::size_t kSide = 1 << kLowestLeafLevel;
    std::array<std::uint8_t, kSide * kSide> cells{};
    unpack(leaf, kLowestLeafLevel, {cells.data(), kSide});
    const std::uint8_t* nw = &cells[quarter / 2 * 2 * kSide + quarter % 2 * 2];
    return write_numbers(1, {nw[0], nw[1], nw[kSide], nw[kSide + 1]});
  }

  [[gnu::noinline]] Number write_parent(Id id, int level, const std::array<Number, 4>& children) {
    return squares_[id] = write_numbers(level, children);
  }

  Number write_numbers(int level, const std::array<Number, 4>& numbers) {
    char* next = output_.space();
    char* const end = next + Output::kSpace;
    next = std::to_chars(next, end, level).ptr;
    for (const Number number : numbers) {
      *next++ = ' ';
      next = std::to_chars(next, end, number).ptr;
    }
    return end_node(next);
  }

  Number end_node(char* next) {
    *next++ = '\n';
    output_.filled_to(next);
    if (written_ == std::numeric_limits<Number>::max()) Budget::exhausted();
    return ++written_;
  }

  Store& store_;
  int leaf_level_;
  Output& output_;
  HashMap<Id, Number> squares_;
  HashMap<Patch, Number> patches_;
  Number written_ = 0;
};

// The level of the smallest root that holds the box.
int root_level(const Rect& box) {
  // The box's furthest extent from the root's centre, which lies between x = -1 and 0 and between y
  // = 0 and 1.
  const BigInt reach = std::max({-box.x, box.x + box.width, 1 - box.y, box.y + box.height - 1});
  return std::max(Tree::kMinLevel, (reach - 1).bit_width() + 1);
}

}  // namespace

void write_macrocell(const PatternFile& pattern, const Rect& box, Output& output) {
  const int level = root_level(box);
  const Rect square = macrocell_square(level);
  // Golly's algorithms for all other rules read only 2x2 leaves, even of two states.
  const bool pictures = pattern.rule.definition().family == Rule::Family::kTwoState;
  const Tree root = repacked(reframed(pattern.cells, square.x, square.y, level),
                             pictures ? kLeafLevel : kLowestLeafLevel);

  output.write(absl::StrCat("[M2] (hashlife)\n#R ", pattern.rule.str(), "\n"));
  if (pattern.generation != 0) output.write(absl::StrCat("#G ", pattern.generation.str(), "\n"));
  output.write_lines(pattern.comment_lines());
  for (std::string_view text = pattern.rule_to_embed(); !text.empty();) {
    const std::string_view line = text.substr(0, text.find('\n') + 1);
    output.write(kMacrocellRuleLine);
    output.write(line);
    text.remove_prefix(line.size());
  }
  root.store().with_stack_for(level, [&] {
    NodeWriter(root.store(), root.leaf_level(), output).write(root.root(), level);
  });
}

}  // namespace hashlife
