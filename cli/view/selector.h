#pragma once

#include <SDL.h>

#include "cli/view/session.h"

namespace hashlife::cli {

// The selected rectangle, and what the mouse and the keys do with it.
class Selector {
 public:
  using Place = std::pair<BigInt, BigInt>;

  explicit Selector(Session& session) : session_(&session) {}

  [[nodiscard]] const std::optional<Rect>& rect() const { return rect_; }
  // As in "selection 3,4,10,10 holds 5".
  [[nodiscard]] std::string str() const;
  // Where it lies in the picture. An edge that is out of view lies just outside.
  [[nodiscard]] std::optional<SDL_Rect> outline(const Viewport& view) const;

  void select(const std::optional<Rect>& rect);
  void note(const Session::News& news);
  // About its middle.
  void turn(Turn turn);
  void move(int dx, int dy);

  // A drag either makes a new selection, or carries the cells of this one.
  void start_selecting(const Place& cell);
  // Does nothing unless the cell is selected.
  void start_carrying(const Place& cell);
  [[nodiscard]] bool dragging() const { return anchor_.has_value(); }
  void drag_to(const Place& cell);
  void release();

 private:
  void rearrange(const Rect& from, Turn turn, const Rect& to);

  Session* session_;
  std::optional<Rect> rect_;
  std::optional<Session::Count> count_;
  std::optional<Place> anchor_;
  std::optional<Rect> carried_from_;
};

}  // namespace hashlife::cli
