#include "engine/step/signals/zone_cells.h"

#include <bit>
#include <cstring>

#include "engine/step/way/costs.h"

namespace hashlife {
namespace {

std::uint64_t word_at(const std::uint8_t* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

// Flips those bits of eight bytes, and returns the bytes.
std::uint64_t flip(std::uint8_t* bytes, std::uint64_t bits) {
  const std::uint64_t word = word_at(bytes) ^ bits;
  std::memcpy(bytes, &word, sizeof word);
  return word;
}

// The box of the cells in `area` for which `marks` gives a byte that is not 0. It gets the place of
// eight cells in a row, and a mask of those that are in the area.
template <typename Marks>
Area box_of_marks(const Area& area, Marks marks) {
  constexpr std::int64_t kCells = sizeof(std::uint64_t);
  Area box = {area.right, area.bottom, area.left, area.top};
  for (std::int64_t x = area.left; x < area.right; x += kCells) {
    const std::uint64_t mask =
        ~std::uint64_t{0} >> 8 * std::max<std::int64_t>(x + kCells - area.right, 0);
    std::uint64_t columns = 0;
    for (std::int64_t y = area.top; y < area.bottom; ++y) {
      const std::uint64_t row = marks(x, y, mask);
      columns |= row;
      box.top = std::min(box.top, row != 0 ? y : area.bottom);
      box.bottom = std::max(box.bottom, row != 0 ? y + 1 : area.top);
    }
    if (columns == 0) continue;
    box.left = std::min(box.left, x + std::countr_zero(columns) / 8);
    box.right = x + kCells - std::countl_zero(columns) / 8;
  }
  return box;
}

}  // namespace

std::int64_t ZoneCells::advance(const Kernel& kernel, Zone& zone, std::int64_t most_ticks,
                                Work& work) {
  const int level = zone.level;
  const int tick = tick_under(kernel);
  work.base_cases += 1;
  width_ = zone.columns << level;
  layer_size_ = width_ * (zone.rows << level) + CellPass::kSlack;
  bytes_.resize(std::max<std::size_t>(bytes_.size(), CellPass::kSlack + kLayers * layer_size_));
  Area{0, 0, zone.columns, zone.rows}.each([&](std::int64_t x, std::int64_t y) {
    unpack(store_->leaf(zone.at(x, y)), level, at(kNow, x << level, y << level));
  });

  Area signal = zone.signals.front();
  for (const Area& other : zone.signals) signal = signal.hull(other);
  Area touched = signal;
  Area changed;
  std::int64_t ticks = 0;
  do {
    const std::int64_t cells = signal.height() * (kernel.cell_by_cell() ? signal.width() : width_);
    work.cost += costs::kSignalTick + tick * kernel.cell_cost() * static_cast<double>(cells);
    touched = touched.hull(signal);
    changed = step(kernel, signal);
    signal = changed.widened(tick);
  } while (++ticks < most_ticks && !changed.empty() && zone.interior(tick).contains(signal));

  zone.signals.clear();
  // Changes that are less than two leaves apart would seldom get zones of their own.
  if (!changed.empty()) split(changed, std::int64_t{2} << level, zone.signals);
  for (Area& part : zone.signals) part = part.widened(tick);
  touched.in_squares(level).each([&](std::int64_t x, std::int64_t y) {
    const Leaf leaf = pack(at(kNow, x << level, y << level), level);
    if (leaf != store_->leaf(zone.at(x, y))) zone.at(x, y) = store_->intern(leaf);
  });
  return ticks;
}

// Goes one tick. Returns the box of the cells that changed, and leaves the changes in the layer
// kNext.
Area ZoneCells::step(const Kernel& kernel, const Area& signal) {
  const auto generation = [&](const Area& area, Layer from, Layer to) {
    kernel.advance_cells({at(from, area.left, area.top).cells, at(to, area.left, area.top).cells,
                          width_, area.width(), area.height()},
                         0);
  };
  const bool twice = tick_under(kernel) == 2;
  if (twice) generation(signal.widened(1), kNow, kBetween);
  generation(signal, twice ? kBetween : kNow, kNext);
  return box_of_marks(signal, [now = at(kNow, 0, 0), next = at(kNext, 0, 0)](
                                  std::int64_t x, std::int64_t y, std::uint64_t mask) {
    const std::uint64_t before = word_at(now.at(x, y).cells);
    // The bytes beyond the mask may belong to the next row, so they stay as they are.
    const std::uint64_t change = flip(next.at(x, y).cells, before & mask) & mask;
    flip(now.at(x, y).cells, change);
    return change;
  });
}

// Adds the boxes of the changes in `box`, which is cut wherever a band as wide as `gap` has none.
void ZoneCells::split(const Area& box, std::int64_t gap, Signals& signals) {
  const auto changes_in = [next = at(kNext, 0, 0)](const Area& area) {
    return box_of_marks(area, [&](std::int64_t x, std::int64_t y, std::uint64_t mask) {
      return word_at(next.at(x, y).cells) & mask;
    });
  };
  for (const auto& [begin, end] :
       {std::pair(&Area::left, &Area::right), std::pair(&Area::top, &Area::bottom)}) {
    Area band = box;
    for (band.*begin += 1; (band.*end = band.*begin + gap) < box.*end;) {
      if (const Area within = changes_in(band); !within.empty()) {
        band.*begin = within.*end;
        continue;
      }
      Area near = box;
      Area far = box;
      near.*end = band.*begin;
      far.*begin = band.*end;
      split(changes_in(near), gap, signals);
      return split(changes_in(far), gap, signals);
    }
  }
  signals.push_back(box);
}

}  // namespace hashlife
