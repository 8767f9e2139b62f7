#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/budget.h"
#include "engine/rules/grid.h"
#include "engine/rules/transition.h"

namespace hashlife {

// The text of a rule file, from its @RULE line on.
struct RuleText {
  explicit RuleText(Budget& budget) : charge(budget) {}

  std::string text;
  Charge charge;
  // Whether it is one of Golly's own, which a saved pattern need not carry along.
  bool installed = false;
};

// A linear map of the lattice onto itself, given by the images of a step to the east and to the
// south.
struct Symmetry {
  using Step = std::pair<int, int>;

  template <typename Number>
  std::pair<Number, Number> operator()(Number x, Number y) const {
    return {x * east.first + y * south.first, x * east.second + y * south.second};
  }
  // Whether it is a symmetry of the square lattice, rather than of the hexagonal one alone.
  [[nodiscard]] bool of_square_lattice() const {
    return east.first * east.second == 0 && south.first * south.second == 0;
  }

  Step east;
  Step south;
};

// How cells change, and on what grid. Immutable and cheap to copy. A rule that was parsed with a
// Budget must not outlive that budget.
class Rule {
 public:
  enum class Family : std::uint8_t {
    kTwoState,
    kGenerations,
    kHistory,
    kLargerThanLife,
    kVonNeumann,
    kFile
  };

  struct Definition {
    std::string name;  // Canonical, without the grid.
    Family family = Family::kTwoState;
    int states = 2;
    Transition transition;
    std::shared_ptr<const RuleText> file;
    // Under History and Super: the two-state rule that the live cells follow.
    std::shared_ptr<const Definition> live_cells;
    std::optional<unsigned> wolfram;  // The number of a one-dimensional rule.
    // Set if results for this rule in checkpoints and journals of format 1 are wrong, and so must
    // not be used.
    bool wrong_in_format_1 = false;
  };

  // The places where a Finder looks for a rule file. A name is tried first as a rule embedded in
  // the pattern's file, then as a notation, as one of the user's files, as a common name such as
  // HighLife, and last as an installed file.
  enum class Source : std::uint8_t { kEmbedded, kUser, kInstalled };
  using Finder = std::function<std::optional<Definition>(const std::string& name, Source source)>;

  // B3/S23.
  Rule();
  explicit Rule(Definition definition, const Grid& grid = {});

  // Throws Failure::kFile, with the cause, if the text is not a rule or is one that the engine does
  // not support.
  static Rule parse(std::string_view text, Budget& budget, const Finder& find = {});

  // The canonical form: B3/S23:T64,48.
  [[nodiscard]] std::string str() const { return definition_->name + grid_.str(); }
  [[nodiscard]] int states() const { return definition_->states; }
  [[nodiscard]] int range() const;
  // Whether it is a CellRule, which is stepped one cell at a time.
  [[nodiscard]] bool cell_by_cell() const {
    return std::holds_alternative<std::shared_ptr<const CellRule>>(definition_->transition);
  }
  // The leaf level of the trees that this rule steps (see tree/packing.h).
  [[nodiscard]] int leaf_level() const;
  [[nodiscard]] const Grid& grid() const { return grid_; }
  [[nodiscard]] const Definition& definition() const { return *definition_; }
  // Empty unless it comes from a rule file.
  [[nodiscard]] std::string_view file_text() const;

  // The rotations and reflections, of the square lattice or of the hexagonal one, that leave the
  // rule unchanged: a pattern that is turned by one evolves in the same way, turned. The rule must
  // not go cell by cell.
  [[nodiscard]] std::vector<Symmetry> symmetries() const;
  // Whether it has two states, and some symmetry that only the hexagonal lattice has.
  [[nodiscard]] bool hexagonal() const;

  // Whether the two rules are the same apart from their grids.
  [[nodiscard]] bool steps_like(const Rule& other) const;
  friend bool operator==(const Rule& a, const Rule& b) {
    return a.steps_like(b) && a.grid_ == b.grid_;
  }

 private:
  void set_grid(const Grid& grid);

  std::shared_ptr<const Definition> definition_;
  Grid grid_;
};

}  // namespace hashlife
