#pragma once

#include <optional>
#include <string>

#include "cli/view/dialog.h"
#include "cli/view/selector.h"
#include "cli/view/session.h"
#include "cli/view/window.h"

namespace hashlife::cli {

// Turns the keys and the mouse into changes of the view and requests to the session.
class Viewer {
 public:
  explicit Viewer(const ViewCommand& command);

  // Handles events until the window is closed.
  void run();

 private:
  struct Stroke {
    int state;
    SDL_Point last;
  };

  void handle(const SDL_Event& event);
  void press(SDL_Keycode key);
  void press_with_control(SDL_Keycode key);
  void type(char character);
  void press_button(const SDL_MouseButtonEvent& event);
  void drag(const SDL_MouseMotionEvent& event);
  void paint_to(SDL_Point point, bool starts_stroke);
  void paste();
  void fit();
  void zoom(SDL_Point point, bool closer);
  void pan(int right, int down);
  void take_news();
  void show();
  [[nodiscard]] std::string activity();
  [[nodiscard]] std::vector<std::string> readings() const;

  Window window_;
  Session session_;
  Dialog dialog_{session_};
  Selector selector_{session_};
  std::optional<Session::Frame> frame_;
  std::string name_;
  std::string message_;
  Viewport view_;
  Pace pace_;
  std::optional<Stroke> stroke_;
  // As of the event in hand. SDL's own state is that of the last one in its queue.
  int modifiers_ = 0;
  int pen_state_ = 1;
  // What the left button does.
  enum class Tool : std::uint8_t { kHand, kPencil, kSelect } tool_ = Tool::kHand;
  bool help_ = false;
  bool picture_due_ = true;
  bool done_ = false;
};

}  // namespace hashlife::cli
