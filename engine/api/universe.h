#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engine/analysis/analysis.h"
#include "engine/core/bigint.h"
#include "engine/core/control.h"
#include "engine/core/error.h"
#include "engine/core/rect.h"
#include "engine/core/rule_options.h"
#include "engine/core/set_operation.h"
#include "engine/core/turn.h"
#include "engine/picture/image.h"
#include "engine/picture/viewport.h"

namespace hashlife {

struct Settings {
  // The bytes that the engine may hold; 0 for default_memory().
  std::size_t memory = 0;
  // 0 for every core that the process may use.
  int threads = 0;
  // Ends any call early, with Failure::kCancelled or kTimeout. It must outlive the universe.
  const Control* control = nullptr;
  // Gets what the user should hear though nothing has failed: that a file holds more patterns than
  // the one that was loaded.
  std::function<void(const std::string&)> remark;
};

// A safe share of the memory that this process really has.
std::size_t default_memory();

// The canonical form of `rules.rule`. Throws Failure::kUsage, naming the cause.
std::string canonical_rule(const RuleOptions& rules);

// Throws what Pattern::save would for a bad name or an unwritable place, and leaves no file.
void check_save_path(const std::string& path);

class Pattern;

// Follows a pattern on its way to a later generation.
struct Watch {
  // Gets each generation that exists as a whole. It may use the universe and its patterns.
  std::function<void(const Pattern&)> visit;
  // Asks for those about this often, if that is more often than every few seconds.
  std::optional<std::chrono::microseconds> gap;
};

struct PlacedCell {
  BigInt x;
  BigInt y;
  int state = 1;

  friend bool operator==(const PlacedCell&, const PlacedCell&) = default;
};

// Which copies of a small pattern count in a search.
struct Likeness {
  // In any orientation that the rule treats alike, and in any phase of its period.
  bool turned = false;
  bool phased = false;
  // So many cells around its box must be empty.
  int border = 1;
};

// A copy that was found: the small pattern, advanced by `phase` and then turned, has this box.
struct Match {
  Rect box;
  Turn turn;
  std::int64_t phase = 0;
};

// Cells, their rule and their generation. Immutable and cheap to copy; it keeps its universe alive.
class Pattern {
 public:
  [[nodiscard]] Pattern advance(const BigInt& generations, const Watch& watch = {}) const;
  // The population after each of those numbers of generations, which may come in any order.
  [[nodiscard]] std::vector<BigInt> populations(std::span<const BigInt> generations) const;
  // What it is. It looks on to the generation `until`, or without one for some seconds.
  [[nodiscard]] Analysis analyze(const std::optional<BigInt>& until = std::nullopt) const;
  [[nodiscard]] Analysis inquire(const Inquiry& inquiry) const;

  // The generations until a cell of the region first changes, however briefly, if they are at most
  // `limit`. On the endless plane it does not visit each generation.
  [[nodiscard]] std::optional<BigInt> first_change(const Rect& region, const BigInt& limit) const;
  // What it is made of now, in the reading order of the objects' corners. Each is taken as it would
  // behave alone, with periods up to at least that. It throws Failure::kUsage for cells at the edge
  // of a bounded grid.
  [[nodiscard]] std::vector<Object> objects(std::int64_t longest_period = 64) const;

  [[nodiscard]] std::string rule() const;
  [[nodiscard]] int states() const;
  [[nodiscard]] const BigInt& generation() const;
  [[nodiscard]] BigInt population() const;
  // Nothing for an empty pattern.
  [[nodiscard]] std::optional<Rect> bounding_box() const;
  [[nodiscard]] std::string digest() const;

  // The same rule and the same cells in the same place, and so the same future: the generation
  // counts only where the background blinks. The other may be of any universe that is not at work.
  [[nodiscard]] bool operator==(const Pattern& other) const;

  // These keep the rule and the generation. Cells that would leave a bounded grid are an error.
  [[nodiscard]] Pattern moved(const BigInt& dx, const BigInt& dy) const;
  // About the cell (0, 0), or the middle of a bounded grid.
  [[nodiscard]] Pattern turned(Turn turn) const;
  [[nodiscard]] Pattern cropped(const Rect& rect) const;
  // The other may be of any universe that is not at work, and of any rule whose cells fit this one.
  [[nodiscard]] Pattern combined(const Pattern& other, SetOperation operation) const;
  // With the cells at these places, each an x and a y, in that state.
  [[nodiscard]] Pattern painted(std::span<const std::pair<BigInt, BigInt>> places, int state) const;

  // Only the live cells. Under History and Super those get the rule that they follow, and under
  // Generations the dying cells go. Other rules do not say which states are live, so all stay.
  [[nodiscard]] Pattern live() const;
  // The cells must fit the rule, and any grid that it has.
  [[nodiscard]] Pattern with_rule(const RuleOptions& rules) const;
  // The same one for any place and all the orientations that the rule treats alike, with its box at
  // (0, 0).
  [[nodiscard]] Pattern canonical() const;

  // The copies of `small`, in reading order. These two throw Failure::kUsage if a copy could lie
  // across the joined edges of a grid.
  [[nodiscard]] std::vector<Match> find(const Pattern& small, const Likeness& likeness = {}) const;
  // Puts `other` in place of each copy. It is advanced, turned and moved just as `small` was.
  [[nodiscard]] Pattern replaced(const Pattern& small, const Pattern& other,
                                 const Likeness& likeness = {}) const;
  // Each cell (x, y) of the box, widened by `margin`, becomes a copy of `on` or `off` that is moved
  // by `pitch` times (x, y). It has their rule. The pitch is by default their longest side, or a
  // power of two just below that, where they are made to overlap.
  [[nodiscard]] Pattern metafied(const Pattern& off, const Pattern& on,
                                 const std::optional<BigInt>& pitch = std::nullopt,
                                 const BigInt& margin = 0) const;

  [[nodiscard]] int state_at(const BigInt& x, const BigInt& y) const;
  // Those that are not in state 0, in reading order. Throws Failure::kMemory if they are too many.
  [[nodiscard]] std::vector<PlacedCell> cells() const;
  // Writes the state of each cell of a rectangle, row by row. `states` has exactly that many.
  void read_cells(const Rect& rect, std::span<std::uint8_t> states) const;

  [[nodiscard]] Image draw(const Viewport& viewport, Theme theme = Theme::kLight) const;

  // `format` is an extension of save(), without its dot.
  [[nodiscard]] std::string text(const std::string& format = "rle") const;
  // Atomic. The extension picks the format: .rle, .mc, .cells or .lif, then perhaps .gz. "-" writes
  // RLE to standard output.
  void save(const std::string& path) const;
  // Throws what save() would for a format that cannot hold the rule.
  void check_format(const std::string& path) const;

  struct State;

 private:
  friend class Universe;
  explicit Pattern(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

// The state of each cell of a rectangle, row by row.
struct CellArray {
  std::span<const std::uint8_t> states;
  std::int64_t width = 0;
  std::int64_t height = 0;
  // Of the first. By default 0, or what centres them on a bounded grid.
  std::optional<BigInt> x;
  std::optional<BigInt> y;
  BigInt generation;
};

// One store, memo and memory budget, shared by the patterns loaded into it. A universe and its
// patterns serve one calling thread at a time; separate universes share nothing. All calls throw
// only Error.
class Universe {
 public:
  explicit Universe(const Settings& settings = {});

  // `path` is a file, "-" for standard input, a file in a zip archive as in "all.zip/a.rle", an
  // apgcode, or a soup as in "soup:k_test0". Of many patterns it takes the first, unless #N follows
  // the file's name.
  [[nodiscard]] Pattern load(const std::string& path, const RuleOptions& rules = {}) const;
  // From the text of a file.
  [[nodiscard]] Pattern parse(std::string_view text, const RuleOptions& rules = {}) const;
  [[nodiscard]] Pattern from_cells(const CellArray& cells, const RuleOptions& rules = {}) const;

  // In any order. Where a place is listed twice, the higher state counts.
  [[nodiscard]] Pattern from_list(std::span<const PlacedCell> cells, const RuleOptions& rules = {},
                                  const BigInt& generation = 0) const;

  // Gives back the memory that no pattern needs, and with it all that the memo has learnt.
  void shrink() const;

 private:
  friend class Pattern;
  friend struct Pattern::State;
  struct Engine;

  std::shared_ptr<Engine> engine_;
};

}  // namespace hashlife
