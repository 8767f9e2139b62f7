#include "engine/step/periods/period_search.h"

namespace hashlife {

Sighting sighting_of(CellCounter& counter, const Tree& tree, bool fixed_x, bool fixed_y) {
  const auto box = bounding_box(tree);
  if (!box) return {};
  std::string text = counter.digest(tree, box);
  if (fixed_x) text += box->x.str();
  if (fixed_y) text.append(",").append(box->y.str());
  return {std::hash<std::string>()(text), {box->x, box->y}};
}

PeriodSearch::PeriodSearch(const Tree& start, Look look, Against against)
    : look_(std::move(look)),
      babies_(Allocator<Id>(start.store().budget())),
      baby_{start},
      giant_{start},
      stride_(against == Against::kStart ? 1 : 8) {
  const Sighting first = look_(start);
  babies_.try_emplace(first.fingerprint, 0, first);
}

std::optional<PeriodSearch::Repeat> PeriodSearch::step(Advance advance) {
  const bool baby = baby_.generation + 1 < stride_;
  Moment& now = baby ? baby_ : giant_;
  const std::int64_t length = baby ? 1 : stride_;
  now = {advance(now.tree, length), now.generation + length};
  if (!baby && stride_ > 1 && ++giant_steps_ == stride_) stride_ *= 2;

  const Sighting seen = look_(now.tree);
  if (const auto earlier = babies_.find(seen.fingerprint); earlier != babies_.end()) {
    const auto& [generation, then] = earlier->second;
    if (generation < now.generation)
      return Repeat{now,
                    now.generation - generation,
                    {seen.place.x - then.place.x, seen.place.y - then.place.y}};
  }
  if (baby) babies_.try_emplace(seen.fingerprint, now.generation, seen);
  return std::nullopt;
}

}  // namespace hashlife
