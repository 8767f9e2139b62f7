#include "cli/view/selector.h"

#include <absl/strings/str_cat.h>

#include <algorithm>

namespace hashlife::cli {
namespace {

Rect rect_at(const Selector::Place& cell) { return {cell.first, cell.second, 1, 1}; }

}  // namespace

std::string Selector::str() const {
  const bool counted = count_ && count_->rect == carried_from_.value_or(*rect_);
  return absl::StrCat("selection ", rect_->str(),
                      counted ? " holds " + count_->population.str() : "");
}

std::optional<SDL_Rect> Selector::outline(const Viewport& view) const {
  if (!rect_) return std::nullopt;
  const auto pixel = [&](const BigInt& cell, const BigInt& start, int pixels) {
    return static_cast<int>(*std::clamp(floor_divide(cell * view.zoom - start, view.shrink),
                                        BigInt(-4), BigInt(pixels + 4))
                                 .to_int64());
  };
  const int x = pixel(rect_->x, view.left, view.width);
  const int y = pixel(rect_->y, view.top, view.height);
  return SDL_Rect{x, y, pixel(rect_->x + rect_->width, view.left, view.width) - x,
                  pixel(rect_->y + rect_->height, view.top, view.height) - y};
}

void Selector::select(const std::optional<Rect>& rect) {
  if (!rect) anchor_.reset();
  carried_from_.reset();
  if (rect != std::exchange(rect_, rect)) session_->select(rect);
}

void Selector::note(const Session::News& news) {
  if (news.selected) count_ = news.selected;
  if (news.unmoved) select(news.unmoved);
  if (news.name) select(std::nullopt);
}

// Halves are rounded towards zero, so that four turns lead back to the start.
void Selector::turn(Turn turn) {
  if (!rect_ || dragging()) return;
  const BigInt shift = (rect_->width - rect_->height) / 2;
  rearrange(*rect_, turn,
            turn.transpose ? Rect{rect_->x + shift, rect_->y - shift, rect_->height, rect_->width}
                           : *rect_);
}

void Selector::move(int dx, int dy) {
  if (rect_ && !dragging()) rearrange(*rect_, {}, rect_->moved(dx, dy));
}

void Selector::rearrange(const Rect& from, Turn turn, const Rect& to) {
  session_->stop();
  session_->rearrange(from, turn, to);
  session_->select(rect_ = to);
}

void Selector::start_selecting(const Place& cell) {
  select(rect_at(cell));
  anchor_ = cell;
}

void Selector::start_carrying(const Place& cell) {
  if (!rect_ || !overlap(*rect_, rect_at(cell))) return;
  anchor_ = cell;
  carried_from_ = rect_;
}

void Selector::drag_to(const Place& cell) {
  if (!carried_from_) return select(hull(rect_at(*anchor_), rect_at(cell)));
  rect_ = carried_from_->moved(cell.first - anchor_->first, cell.second - anchor_->second);
}

void Selector::release() {
  anchor_.reset();
  if (const auto from = std::exchange(carried_from_, std::nullopt); from && from != rect_)
    rearrange(*from, {}, *rect_);
}

}  // namespace hashlife::cli
