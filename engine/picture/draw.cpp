#include "engine/picture/draw.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "engine/tree/packing.h"

namespace hashlife {
namespace {

// The picture is drawn from samples, which are the tree's squares of side 2^level. This is the
// range of samples in view along one axis: `count` of them, from number `first` on.
struct SampleAxis {
  SampleAxis(const BigInt& tree_start, const BigInt& view_start, int pixels, const Viewport& view,
             int level)
      : first((floor_divide(view_start, view.zoom) - tree_start) >> level) {
    const BigInt end = floor_divide(view_start + view.shrink * pixels - 1, view.zoom);
    count = *(((end - tree_start) >> level) - first + 1).to_int64();
  }

  BigInt first;
  std::int64_t count;
};

// Visits the squares of one level that are in view, with their places counted in samples.
template <typename Visit>
class SquareWalk {
 public:
  SquareWalk(const Tree& tree, const SampleAxis& across, const SampleAxis& down, int sample_level,
             Visit visit)
      : store_(tree.store()),
        columns_(across.count),
        rows_(down.count),
        sample_level_(sample_level),
        last_level_(std::max(sample_level, tree.leaf_level())),
        visit_(visit) {
    tree.store().with_stack_for(
        tree.level(), [&] { walk<BigInt>(tree.root(), tree.level(), -across.first, -down.first); });
  }

 private:
  // Starts with BigInt positions, and changes to 64-bit ones once a square overlaps the view and is
  // small enough for them.
  template <typename Number>
  void walk(Id id, int level, const Number& x, const Number& y) {
    constexpr int kWordLevels = 40;
    if (id == kEmpty || x >= columns_ || y >= rows_) return;
    const Number side = Number{1} << std::max(level - sample_level_, 0);
    if (x + side <= 0 || y + side <= 0) return;
    if constexpr (std::is_same_v<Number, BigInt>) {
      if (level - sample_level_ <= kWordLevels)
        return walk<std::int64_t>(id, level, *x.to_int64(), *y.to_int64());
    } else if (level <= last_level_) {
      stop_check_.poll();
      return visit_(id, level, x, y);
    }
    const Quad quad = store_.quad(id);
    const Number east = x + (side >> 1);
    const Number south = y + (side >> 1);
    walk(quad.nw, level - 1, x, y);
    walk(quad.ne, level - 1, east, y);
    walk(quad.sw, level - 1, x, south);
    walk(quad.se, level - 1, east, south);
  }

  const Store& store_;
  std::int64_t columns_;
  std::int64_t rows_;
  int sample_level_;
  int last_level_;
  Visit visit_;
  StopCheck stop_check_{store_.control()};
};

// Draws a zoomed-in view, with grid lines if the cells are large enough.
void draw_states(const Tree& tree, const Viewport& view, Image& image) {
  constexpr int kLeastZoomWithLines = 6;
  const SampleAxis across(tree.x(), view.left, view.width, view, 0);
  const SampleAxis down(tree.y(), view.top, view.height, view, 0);
  const auto hidden = [&](const BigInt& start) {
    return *(start - floor_divide(start, view.zoom) * view.zoom).to_int64();
  };
  const std::int64_t left = hidden(view.left);
  const std::int64_t top = hidden(view.top);
  const int line = view.zoom >= kLeastZoomWithLines ? 1 : 0;
  for (std::int64_t y = 0; y < view.height && line != 0; ++y) {
    std::uint8_t* row = &image.pixels[y * view.width];
    const bool on_line = (y + top + 1) % view.zoom == 0;
    for (std::int64_t x = on_line ? 0 : view.zoom - 1 - left; x < view.width;
         x += on_line ? 1 : view.zoom)
      row[x] = Image::kGridLine;
  }
  const int side = 1 << tree.leaf_level();
  SquareWalk(
      tree, across, down, 0, [&](Id id, int /*level*/, std::int64_t column, std::int64_t row) {
        LeafCells cells;
        unpack(tree.store().leaf(id), tree.leaf_level(), {cells.data(), side});
        for (int i = 0; i < side * side; ++i) {
          if (cells[i] == 0) continue;
          const std::int64_t x = (column + (i & (side - 1))) * view.zoom - left;
          const std::int64_t y = (row + (i >> tree.leaf_level())) * view.zoom - top;
          const std::int64_t first = std::max<std::int64_t>(x, 0);
          const std::int64_t count =
              std::min<std::int64_t>(x + view.zoom - line, view.width) - first;
          for (auto at = std::max<std::int64_t>(y, 0);
               at < std::min<std::int64_t>(y + view.zoom - line, view.height) && count > 0; ++at) {
            std::fill_n(&image.pixels[at * view.width + first], count,
                        std::min(cells[i], Image::kHighestInk));
          }
        }
      });
}

// Assigns each sample along an axis to the pixel that holds its middle, or to the nearest in view.
struct PixelAxis : SampleAxis {
  PixelAxis(const BigInt& tree_start, const BigInt& view_start, int pixels, const Viewport& view,
            int level)
      : SampleAxis(tree_start, view_start, pixels, view, level), samples_in(pixels) {
    const BigInt side = BigInt::power_of_two(level);
    BigInt middle = tree_start + (first << level) + (side >> 1) - view_start;
    for (int pixel = 0; std::ssize(pixel_of) < count; middle += side) {
      for (; middle >= view.shrink && pixel + 1 < pixels; ++pixel) middle -= view.shrink;
      pixel_of.push_back(pixel);
      ++samples_in[pixel];
    }
  }

  std::vector<int> pixel_of;
  std::vector<int> samples_in;
};

void draw_densities(const Tree& tree, const Viewport& view, Densities& densities, Image& image) {
  // If a pixel is smaller than a leaf, sample single cells, which costs no more than larger
  // samples.
  const int level = view.shrink < kLeafSide ? 0 : view.shrink.bit_width() - 1;
  const PixelAxis across(tree.x(), view.left, view.width, view, level);
  const PixelAxis down(tree.y(), view.top, view.height, view, level);
  // Densities are multiplied by 2^lift, so that a float can hold that of a thin line in a huge
  // square.
  const int lift = std::min(level, 100);
  Vector<float> sums(image.pixels.size(), 0, tree.store().budget());
  const auto add = [&](std::int64_t x, std::int64_t y, double density) {
    if (x < 0 || y < 0 || x >= across.count || y >= down.count) return;
    sums[static_cast<std::size_t>(down.pixel_of[y]) * view.width + across.pixel_of[x]] +=
        std::max(static_cast<float>(density), std::numeric_limits<float>::min());
  };
  SquareWalk(tree, across, down, level, [&](Id id, int at, std::int64_t x, std::int64_t y) {
    if (at <= level)
      return add(x, y, std::ldexp(densities.of(id, tree.leaf_level()), 2 * (at - level) + lift));
    const Leaf cells = occupied_cells(tree.store().leaf(id), tree.leaf_level(), kLeafLevel);
    for (int row = 0; row < kLeafSide; ++row) {
      for (unsigned bits = cells.rows[row]; bits != 0; bits &= bits - 1)
        add(x + std::countr_zero(bits), y + row, 1);
    }
  });

  // The scale is logarithmic, from one cell in the pixel to the density of a lively soup.
  const int beyond_double = std::max(level - 60, 0);
  const double shrink_log2 =
      std::log2((view.shrink >> beyond_double).approximately()) + beyond_double;
  const auto faintest = static_cast<float>(std::max(lift - 2 * shrink_log2, -126.0));
  const float fullest = std::max(static_cast<float>(lift) - 1.5F, faintest + 2);
  for (int y = 0; y < view.height; ++y) {
    for (int x = 0; x < view.width; ++x) {
      const std::size_t at = static_cast<std::size_t>(y) * view.width + x;
      if (sums[at] == 0) continue;
      const float density =
          sums[at] / static_cast<float>(across.samples_in[x] * down.samples_in[y]);
      const float part =
          std::clamp((std::log2(density) - faintest) / (fullest - faintest), 0.0F, 1.0F);
      image.pixels[at] = static_cast<std::uint8_t>(1.5F + part * (Image::kHighestInk - 1));
    }
  }
}

// Faint single pixels would be lost on a large page that is mostly empty. There all shades become
// stronger, and pixels with few others around them become dots.
void strengthen_if_sparse(Image& image) {
  constexpr int kSmallestPage = 200;
  constexpr int kLeastPaperPerInk = 30;
  // A solid line has more pixels than this in a square of 5 by 5.
  constexpr int kMostInSpeck = 2;
  const auto ink = std::ssize(image.pixels) - std::ranges::count(image.pixels, Image::kEmpty);
  if (std::min(image.width, image.height) < kSmallestPage ||
      ink * kLeastPaperPerInk > std::ssize(image.pixels))
    return;
  const auto each_near = [&](std::size_t at, int reach, auto visit) {
    const auto x = static_cast<int>(at % image.width);
    const auto y = static_cast<int>(at / image.width);
    for (int row = std::max(y - reach, 0); row <= std::min(y + reach, image.height - 1); ++row) {
      for (int column = std::max(x - reach, 0); column <= std::min(x + reach, image.width - 1);
           ++column)
        visit(image.pixels[static_cast<std::size_t>(row) * image.width + column]);
    }
  };
  std::vector<std::pair<std::size_t, std::uint8_t>> specks;
  for (std::size_t at = 0; at < image.pixels.size(); ++at) {
    if (image.pixels[at] == Image::kEmpty) continue;
    image.pixels[at] = static_cast<std::uint8_t>((image.pixels[at] + Image::kHighestInk) / 2);
    int near = 0;
    int touching = 0;
    each_near(at, 2, [&](std::uint8_t pixel) { near += static_cast<int>(pixel != Image::kEmpty); });
    each_near(at, 1,
              [&](std::uint8_t pixel) { touching += static_cast<int>(pixel != Image::kEmpty); });
    if (near <= kMostInSpeck || touching == 1) specks.emplace_back(at, image.pixels[at]);
  }
  for (const auto& speck : specks)
    each_near(speck.first, 1, [&](std::uint8_t& pixel) { pixel = std::max(pixel, speck.second); });
}

void shade_outside(const Grid& grid, const Viewport& view, Image& image) {
  const Rect area = grid.area();
  const auto inside = [&](const BigInt& start, const BigInt& size, const BigInt& view_start,
                          int pixels) {
    const auto pixel = [&](const BigInt& cell, const BigInt& rounding) {
      return static_cast<int>(
          *std::clamp(floor_divide(cell * view.zoom - view_start + rounding, view.shrink),
                      BigInt(0), BigInt(pixels))
               .to_int64());
    };
    return size == 0 ? std::pair(0, pixels)
                     : std::pair(pixel(start, 0), pixel(start + size, view.shrink - 1));
  };
  const auto [west, east] = inside(area.x, area.width, view.left, view.width);
  const auto [north, south] = inside(area.y, area.height, view.top, view.height);
  for (int y = 0; y < view.height; ++y) {
    for (int x = 0; x < view.width; ++x) {
      std::uint8_t& pixel = image.pixels[static_cast<std::size_t>(y) * view.width + x];
      const bool blank = pixel == Image::kEmpty || pixel == Image::kGridLine;
      if (blank && (x < west || x >= east || y < north || y >= south)) pixel = Image::kOutsideGrid;
    }
  }
}

}  // namespace

double Densities::of(Id id, int leaf_level) {
  if (id == kEmpty) return 0;
  double density = 0;
  if ((id & kLeafFlag) != 0) {
    for (const std::uint64_t word :
         occupied_cells(store_->leaf(id), leaf_level, kLeafLevel).words())
      density += std::popcount(word);
    return density / (1 << 2 * leaf_level);
  }
  if (const auto known = known_.find(id); known != known_.end()) return known->second;
  if (known_.size() % 4096 == 0) store_->control().check();
  for (const Id child : store_->quad(id).children()) density += of(child, leaf_level) / 4;
  return known_[id] = std::max(density, std::numeric_limits<double>::min());
}

Image draw(const Tree& tree, const Look& look, const Viewport& viewport, Theme theme,
           Densities& densities) {
  viewport.check();
  const std::size_t size = static_cast<std::size_t>(viewport.width) * viewport.height;
  // The pixels are charged twice, to allow for the copy that encoding them as a file makes.
  Charge pixels(tree.store().budget());
  if ((viewport.shrink == 1 ? 2 : 2 + sizeof(float)) * size > tree.store().budget().limit()) {
    throw Error(Failure::kMemory,
                "out of memory: a picture of that size does not fit in the memory allowed");
  }
  pixels.set(2 * size);
  Image image = {viewport.width, viewport.height, std::vector<std::uint8_t>(size)};
  if (viewport.shrink == 1) {
    image.palette = state_palette(look, theme);
    draw_states(tree, viewport, image);
  } else {
    image.palette = density_palette(theme);
    draw_densities(tree, viewport, densities, image);
    strengthen_if_sparse(image);
  }
  if (look.grid.bounded()) shade_outside(look.grid, viewport, image);
  return image;
}

}  // namespace hashlife
