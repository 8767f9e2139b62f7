#pragma once

#include <memory>
#include <string>

#include "engine/core/bigint.h"
#include "engine/tree/residue.h"
#include "engine/tree/tree.h"

namespace hashlife {

// Computes the populations and digests of trees, in time proportional to the number of their
// distinct squares. It remembers each square's totals until the next collection, so a series of
// generations pays only for what changed.
class CellCounter : public RootSet {
 public:
  explicit CellCounter(Store& store);
  ~CellCounter() override;

  BigInt population(const Tree& tree);

  // 32 hexadecimal digits, equal for equal cells wherever they lie. `box` is the tree's bounding
  // box. Users store digests, so the definition in docs/command-line.md never changes.
  std::string digest(const Tree& tree, const std::optional<Rect>& box);
  // The sum that a digest is made from, with positions counted from (x, y). That cell must lie
  // neither west nor north of the tree's corner.
  Residue terms_from(const Tree& tree, const BigInt& x, const BigInt& y);

  void forget_dead(const Marker& marker, ParallelFor parallel_for) override;

 private:
  class Totals;
  std::unique_ptr<Totals> totals_;
};

}  // namespace hashlife
