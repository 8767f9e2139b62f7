#include "engine/step/periods/period_search.h"

#include <algorithm>

namespace hashlife {

std::uint64_t shape_print(CellCounter& counter, const Tree& tree) {
  return place_print(counter, tree, false, false);
}

std::uint64_t place_print(CellCounter& counter, const Tree& tree, bool fixed_x, bool fixed_y) {
  const auto box = bounding_box(tree);
  std::string text = counter.digest(tree, box);
  if (box && fixed_x) text += box->x.str();
  if (box && fixed_y) text.append(",").append(box->y.str());
  return std::hash<std::string>()(text);
}

PeriodSearch::PeriodSearch(const Tree& start, Fingerprint fingerprint)
    : fingerprint_(std::move(fingerprint)),
      babies_(Allocator<Id>(start.store().budget())),
      baby_{start},
      giant_{start} {
  babies_.try_emplace(fingerprint_(start), 0);
}

std::optional<std::int64_t> PeriodSearch::step(Advance advance) {
  const bool baby = baby_.generation + 1 < stride_;
  Walker& walker = baby ? baby_ : giant_;
  const std::int64_t length = baby ? 1 : stride_;
  walker = {advance(walker.tree, length), walker.generation + length};
  if (!baby && ++giant_steps_ == stride_) stride_ *= 2;

  const std::uint64_t seen = fingerprint_(walker.tree);
  if (const auto earlier = babies_.find(seen);
      earlier != babies_.end() && earlier->second != walker.generation) {
    return std::abs(walker.generation - earlier->second);
  }
  if (baby) babies_.try_emplace(seen, walker.generation);
  return std::nullopt;
}

std::optional<Displacement> displacement(const Tree& before, const Tree& after) {
  const auto from = bounding_box(before);
  const auto to = bounding_box(after);
  if (!from || !to || from->width != to->width || from->height != to->height) return std::nullopt;
  const Displacement move{to->x - from->x, to->y - from->y};
  // Equal cells in equal frames are one square.
  if (reframed(after, before.x() + move.dx, before.y() + move.dy, before.level()).root() !=
      before.root()) {
    return std::nullopt;
  }
  return move;
}

}  // namespace hashlife
