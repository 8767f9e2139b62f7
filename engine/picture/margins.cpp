#include "engine/picture/margins.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

#include "engine/picture/scale.h"

namespace hashlife {
namespace {

constexpr std::size_t kLongestLabel = 8;

// Exact, and in a form that the command line accepts: 25000, or 2.5e9.
std::string exact_text(const BigInt& number) {
  const std::string digits = abs(number).str();
  std::string mantissa = digits.substr(0, digits.find_last_not_of('0') + 1);
  if (mantissa.size() > 1) mantissa = absl::StrCat(mantissa.substr(0, 1), ".", mantissa.substr(1));
  const std::string power = absl::StrCat(mantissa, "e", digits.size() - 1);
  return (number < 0 ? "-" : "") +
         (digits.size() > 5 && power.size() < digits.size() ? power : digits);
}

// The ticks along one edge of a view, which starts at `start` in the units of Viewport::left.
struct Edge {
  Edge(const Viewport& view, const BigInt& start, int pixels, const Lettering& letters, bool offset)
      : step(round_step(
            std::max(view.shrink * letters.width(kLongestLabel + 1) / view.zoom, BigInt(1)))) {
    const BigInt first = (floor_divide(floor_divide(start, view.zoom) - 1, step) + 1) * step;
    // A round origin is shorter to write.
    const BigInt last = floor_divide(start + view.shrink * pixels, view.zoom);
    const BigInt rounder = floor_divide(last, step * 10) * step * 10;
    if (offset) origin = rounder >= first ? rounder : first;
    for (BigInt cell = first;; cell += step) {
      const BigInt pixel = floor_divide(cell * view.zoom + view.zoom / 2 - start, view.shrink);
      if (pixel >= pixels) break;
      if (pixel >= 0)
        ticks.emplace_back(*pixel.to_int64(), absl::StrCat(offset && cell >= origin ? "+" : "",
                                                           exact_text(cell - origin)));
    }
  }

  [[nodiscard]] std::size_t longest_label() const {
    std::size_t longest = 0;
    for (const auto& [pixel, label] : ticks) longest = std::max(longest, label.size());
    return longest;
  }

  BigInt step;
  BigInt origin;
  std::vector<std::pair<int, std::string>> ticks;
};

}  // namespace

Margins::Margins(bool axes, bool caption, std::span<const Viewport> views)
    : axes_(axes),
      caption_(caption),
      letters_((std::max(views[0].width, views[0].height) + 1300) / 900) {
  top_ = caption ? line() + 2 * letters_.dot() : 0;
  if (!axes) return;
  std::size_t longest = 3;
  for (const Viewport& view : views) {
    // The step that the labels end up with may be a little finer, which adds a figure.
    for (const BigInt& start : {view.left, view.top}) {
      const Edge edge(view, start,
                      std::max({view.width, view.height, letters_.width(4 * kLongestLabel)}),
                      letters_, false);
      offset_ = offset_ || edge.longest_label() > kLongestLabel;
    }
  }
  for (const Viewport& view : views)
    longest =
        std::max(longest, Edge(view, view.top, view.height, letters_, offset_).longest_label());
  // An origin of up to about 60 digits is written in full.
  if (offset_)
    longest_line_ = std::clamp<std::size_t>(
        std::max(views[0].left.str().size(), views[0].top.str().size()) + 9, longest_line_, 70);
  left_ = letters_.width(longest + 2);
  top_ = std::max(top_, letters_.height());
  right_ = letters_.width(2);
  bottom_ = line() * (offset_ ? 4 : 2) + 5 * letters_.dot();
}

int Margins::least_width() const {
  if (axes_) return left_ + letters_.width(longest_line_);
  return caption_ ? letters_.width(24) : 0;
}

Image Margins::around(Image cells, const Viewport& view, const BigInt& generation) const {
  if (!axes_ && !caption_) return cells;
  Image page = {cells.width + across(), cells.height + down(), {}, cells.palette};
  page.pixels.resize(static_cast<std::size_t>(page.width) * page.height);
  for (std::ptrdiff_t y = 0; y < cells.height; ++y)
    std::copy_n(&cells.pixels[y * cells.width], cells.width,
                &page.pixels[(y + top_) * page.width + left_]);
  if (caption_) write_line(page, 3 * letters_.dot(), "generation ", generation);
  if (axes_) draw_axes(page, view);
  return page;
}

void Margins::draw_axes(Image& page, const Viewport& view) const {
  const int tick = 3 * letters_.dot();
  const int floor = top_ + view.height;
  rule_line(page, left_ - 1, top_, 1, view.height + 1);
  rule_line(page, left_, floor, view.width, 1);
  const Edge across(view, view.left, view.width, letters_, offset_);
  for (const auto& [pixel, label] : across.ticks) {
    rule_line(page, left_ + pixel, floor, 1, tick);
    letters_.write(page, left_ + pixel - letters_.width(label.size()) / 2,
                   floor + tick + 2 * letters_.dot(), label);
  }
  const Edge down(view, view.top, view.height, letters_, offset_);
  for (const auto& [pixel, label] : down.ticks) {
    rule_line(page, left_ - tick, top_ + pixel, tick, 1);
    letters_.write(page, left_ - tick - letters_.dot() - letters_.width(label.size()),
                   top_ + pixel - letters_.height() / 2, label);
  }
  const int y = floor + 5 * letters_.dot() + line();
  const auto bar = static_cast<int>(*view.pixels_for(across.step).to_int64());
  rule_line(page, left_, y + tick, bar, 2 * letters_.dot());
  letters_.write(page, left_ + bar + letters_.width(1), y,
                 exact_text(across.step) + (across.step == 1 ? " cell" : " cells"));
  if (!offset_) return;
  write_line(page, y + line(), "x from ", across.origin);
  write_line(page, y + 2 * line(), "y from ", down.origin);
}

void Margins::write_line(Image& page, int y, const std::string& words, const BigInt& number) const {
  const int x = std::max(left_, 3 * letters_.dot());
  const std::string digits = abs(number).str();
  const std::string about = absl::StrCat(number < 0 ? "~-" : "~", digits.substr(0, 1), ".",
                                         digits.substr(1, 3), "e", digits.size() - 1);
  for (const std::string& text :
       {words + number.str(), words + exact_text(number), words + about, about}) {
    if (x + letters_.width(text.size()) <= page.width) return letters_.write(page, x, y, text);
  }
}

}  // namespace hashlife
