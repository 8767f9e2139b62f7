#include "cli/view/viewer.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <cstdlib>

namespace hashlife::cli {
namespace {

const std::vector<std::string>& help_lines() {
  static const std::vector<std::string> lines = {
      "Space         play or pause",
      "N, B          one generation on, or back",
      "G             go to a generation; Esc stops",
      "U             change the rule",
      "+ -           faster, slower",
      "H             double each step",
      "R             back to the last edit or file",
      "",
      "drag, arrows  pan",
      "wheel, [ ]    zoom",
      "F             fit the pattern",
      "",
      "right button  draw, or erase from a live cell",
      "D             the left button draws too",
      "1 to 9        the state to draw",
      "C             clear",
      "",
      "Shift+drag    select; after S, so does any drag",
      "Ctrl+A, Esc   select all, or nothing",
      "drag inside   move the selection; or Shift+arrows",
      "< >, X Y      turn it; flip it",
      "Ctrl+C, X     copy or cut it; Delete clears it",
      "Ctrl+V        paste a pattern at the mouse",
      "",
      "Ctrl+Z        undo",
      "Ctrl+S        save",
      "drop a file   open it",
      "Q             quit"};
  return lines;
}

void wake_event_loop() {
  SDL_Event event = {.type = SDL_USEREVENT};
  SDL_PushEvent(&event);
}

SDL_Point mouse_place() {
  SDL_Point point{};
  SDL_GetMouseState(&point.x, &point.y);
  return point;
}

std::string taken_from_sdl(char* text) {
  std::string copy = text;
  SDL_free(text);
  return copy;
}

}  // namespace

Viewer::Viewer(const ViewCommand& command) : session_(command, wake_event_loop) {
  if (!command.path) session_.play(true, pace_);
}

void Viewer::run() {
  for (SDL_Event event; !done_;) {
    take_news();
    if (done_) break;
    show();
    // The time that a journey has taken ticks on without events.
    if (session_.journey()) {
      if (SDL_WaitEventTimeout(&event, 250) == 0) continue;
    } else if (SDL_WaitEvent(&event) == 0) {
      throw Error(Failure::kFile, SDL_GetError());
    }
    do {
      handle(event);
    } while (SDL_PollEvent(&event) != 0);
  }
}

void Viewer::handle(const SDL_Event& event) {
  if (event.type == SDL_KEYDOWN || event.type == SDL_MOUSEBUTTONDOWN) message_.clear();
  if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) modifiers_ = event.key.keysym.mod;
  switch (event.type) {
    case SDL_QUIT:
      return dialog_.guard([this] { done_ = true; });
    case SDL_DROPFILE:
      return dialog_.guard([this, path = taken_from_sdl(event.drop.file)] { session_.open(path); });
    case SDL_KEYDOWN:
      return press(event.key.keysym.sym);
    case SDL_TEXTINPUT:
      return dialog_.open() ? dialog_.type(event.text.text) : type(event.text.text[0]);
    case SDL_MOUSEBUTTONDOWN:
      return press_button(event.button);
    case SDL_MOUSEBUTTONUP:
      selector_.release();
      return stroke_.reset();
    case SDL_MOUSEMOTION:
      return drag(event.motion);
    case SDL_MOUSEWHEEL:
      for (int notch = 0; notch < std::abs(event.wheel.y); ++notch)
        zoom(mouse_place(), event.wheel.y > 0);
      return;
    default:
      return;
  }
}

void Viewer::press(SDL_Keycode key) {
  const bool control = (modifiers_ & (KMOD_CTRL | KMOD_GUI)) != 0;
  if (dialog_.open()) {
    if (control && key == SDLK_v)
      dialog_.type(std::string(absl::StripAsciiWhitespace(taken_from_sdl(SDL_GetClipboardText()))));
    dialog_.press(key, control);
    // The key that closed the dialog also arrives as text, which must not be taken for a command.
    if (!dialog_.open()) SDL_FlushEvent(SDL_TEXTINPUT);
    return;
  }
  if (control) return press_with_control(key);
  if (key == SDLK_ESCAPE && !std::exchange(help_, false))
    session_.journey() ? session_.stop() : selector_.select(std::nullopt);
  if ((key == SDLK_DELETE || key == SDLK_BACKSPACE) && selector_.rect()) {
    session_.stop();
    session_.erase(*selector_.rect());
  }
  const int dx = static_cast<int>(key == SDLK_RIGHT) - static_cast<int>(key == SDLK_LEFT);
  const int dy = static_cast<int>(key == SDLK_DOWN) - static_cast<int>(key == SDLK_UP);
  if (dx == 0 && dy == 0) return;
  const int stride = view_.width / 8;
  (modifiers_ & KMOD_SHIFT) != 0 ? selector_.move(dx, dy) : pan(dx * stride, dy * stride);
}

void Viewer::press_with_control(SDL_Keycode key) {
  if (key == SDLK_s) {
    session_.stop();
    dialog_.ask_name();
  }
  if (key == SDLK_v) paste();
  if (key == SDLK_z) session_.undo();
  if (key == SDLK_q) type('q');
  if (key == SDLK_a) selector_.select(frame_->box);
  if (key != SDLK_c && key != SDLK_x) return;
  if (!selector_.rect()) {
    message_ = "Nothing is selected; drag with Shift, or press Ctrl+A";
  } else if (key == SDLK_c) {
    session_.copy(*selector_.rect());
  } else {
    session_.stop();
    session_.cut(*selector_.rect());
  }
}

// Commands go by the character typed and not by the key, so that any keyboard layout works.
void Viewer::type(char character) {
  if (character >= '1' && character <= '9') pen_state_ = character - '0';
  switch (SDL_tolower(character)) {
    case ' ':
      return session_.journey() ? session_.stop() : session_.play(!session_.playing(), pace_);
    case 'n':
      session_.stop();
      return session_.step();
    case 'b':
      session_.play(false, pace_);
      return session_.step_back();
    case 'g':
      session_.stop();
      return dialog_.ask({"Go to generation",
                          "As in 1000, 1e9, 2^64, +256 or -100    Enter: go    Esc: go back", "",
                          [this](const std::string& text) { session_.go_to(text); }});
    case 'u':
      return dialog_.ask(
          {"Rule", "As in B36/S23 or LifeHistory    Enter: change it    Esc: go back", frame_->rule,
           [this](const std::string& text) { session_.set_rule(text); }});
    case '>':
      return selector_.turn(kAllTurns[1]);
    case '<':
      return selector_.turn(kAllTurns[3]);
    case 'x':
      return selector_.turn({.mirror_x = true});
    case 'y':
      return selector_.turn({.mirror_y = true});
    case 's':
      tool_ = tool_ == Tool::kSelect ? Tool::kHand : Tool::kSelect;
      return;
    case '+':
    case '=':
      pace_.faster();
      return session_.play(session_.playing(), pace_);
    case '-':
      pace_.slower();
      return session_.play(session_.playing(), pace_);
    case 'h':
      pace_.toggle_doubling();
      return session_.play(session_.playing(), pace_);
    case 'r':
      session_.stop();
      return session_.reset();
    case 'c':
      session_.stop();
      return session_.clear();
    case '[':
    case ']':
      return zoom({view_.width / 2, view_.height / 2}, character == ']');
    case 'f':
      return fit();
    case 'd':
      tool_ = tool_ == Tool::kPencil ? Tool::kHand : Tool::kPencil;
      return;
    case '?':
      help_ = !help_;
      return;
    case 'q':
      return dialog_.guard([this] { done_ = true; });
    default:
      return;
  }
}

void Viewer::press_button(const SDL_MouseButtonEvent& event) {
  if (dialog_.open() || event.y >= view_.height || event.x >= view_.width) return;
  const bool left = event.button == SDL_BUTTON_LEFT;
  const bool shift = (modifiers_ & KMOD_SHIFT) != 0;
  if (left && (shift || tool_ != Tool::kPencil)) {
    const auto place = view_.cell_at(event.x, event.y);
    if (!shift) selector_.start_carrying(place);
    if (shift || (tool_ == Tool::kSelect && !selector_.dragging()))
      selector_.start_selecting(place);
    return;
  }
  if (!left && event.button != SDL_BUTTON_RIGHT) return;
  if (view_.shrink > 1) {
    message_ = "Zoom in to draw";
    return;
  }
  session_.stop();
  Viewport cell = {1, 1};
  std::tie(cell.left, cell.top) = view_.cell_at(event.x, event.y);
  const int pen = std::min(pen_state_, frame_->states - 1);
  stroke_ = {frame_->scene.draw(cell, Theme::kDark).pixels[0] == pen ? 0 : pen, {event.x, event.y}};
  paint_to(stroke_->last, true);
}

void Viewer::drag(const SDL_MouseMotionEvent& event) {
  if (selector_.dragging()) return selector_.drag_to(view_.cell_at(event.x, event.y));
  if (stroke_) return paint_to({event.x, event.y}, false);
  if ((event.state & (SDL_BUTTON_LMASK | SDL_BUTTON_MMASK)) != 0) pan(-event.xrel, -event.yrel);
}

// A fast mouse skips pixels, so this paints a line from the previous point.
void Viewer::paint_to(SDL_Point point, bool starts_stroke) {
  const SDL_Point from = std::exchange(stroke_->last, point);
  const int steps = std::max({std::abs(point.x - from.x), std::abs(point.y - from.y), 1});
  Session::Places places;
  for (int i = 0; i <= steps && view_.shrink == 1; ++i) {
    places.push_back(view_.cell_at(from.x + (point.x - from.x) * i / steps,
                                   from.y + (point.y - from.y) * i / steps));
  }
  session_.paint(std::move(places), stroke_->state, starts_stroke);
}

void Viewer::paste() {
  const SDL_Point mouse = mouse_place();
  session_.stop();
  session_.paste(taken_from_sdl(SDL_GetClipboardText()), view_.cell_at(mouse.x, mouse.y));
}

void Viewer::fit() {
  constexpr int kMargin = 40;
  constexpr int kMostZoom = 18;
  const auto [width, height] = window_.size();
  view_ = Viewport::fitting(frame_->box.value_or(Rect()), width, height, kMargin, kMostZoom);
  picture_due_ = true;
}

void Viewer::zoom(SDL_Point point, bool closer) {
  view_.zoom_at(point.x, point.y, closer);
  picture_due_ = true;
}

void Viewer::pan(int right, int down) {
  view_.pan(right, down);
  picture_due_ = true;
}

void Viewer::take_news() {
  Session::News news = session_.take_news();
  if (news.frame) {
    frame_ = std::move(news.frame);
    picture_due_ = true;
  }
  if (news.name) {
    name_ = *news.name;
    fit();
  }
  if (news.message) message_ = *news.message;
  dialog_.suggest_name(absl::StrCat(name_.substr(0, name_.find('.')), "-",
                                    frame_->generation.str().substr(0, 20), ".rle"));
  dialog_.note(news);
  selector_.note(news);
  if (news.clipboard && SDL_SetClipboardText(news.clipboard->c_str()) != 0)
    message_ = SDL_GetError();
}

std::string Viewer::activity() {
  const auto journey = session_.journey();
  if (!journey) return (session_.playing() ? "speed " : "paused at ") + pace_.str();
  const auto seconds =
      std::chrono::floor<std::chrono::seconds>(Control::Clock::now() - journey->start);
  return absl::StrCat("going to ", brief(journey->goal), ", at ", brief(journey->reached),
                      " after ", seconds.count(), " s (Esc stops)");
}

std::vector<std::string> Viewer::readings() const {
  std::vector<std::string> lines;
  if (selector_.rect()) lines.push_back(selector_.str());
  const SDL_Point mouse = mouse_place();
  if (SDL_GetMouseFocus() != nullptr && mouse.y < view_.height) {
    const auto [x, y] = view_.cell_at(mouse.x, mouse.y);
    lines.push_back(absl::StrCat("cell ", x.str(), ",", y.str()));
  }
  return lines;
}

void Viewer::show() {
  if (const auto [width, height] = window_.size(); width != view_.width || height != view_.height) {
    pan((view_.width - width) / 2, (view_.height - height) / 2);
    std::tie(view_.width, view_.height) = std::pair(width, height);
  }
  if (std::exchange(picture_due_, false)) {
    try {
      window_.set_picture(frame_->scene.draw(view_, Theme::kDark));
    } catch (const Error& error) {
      message_ = error.what();
    }
  }
  const std::string status = absl::StrCat(
      "generation ", brief(frame_->generation), "   population ", brief(frame_->population), "   ",
      activity(), "   scale ", view_.zoom, ":", brief(view_.shrink));
  const std::vector<std::string> panel =
      dialog_.open() ? dialog_.lines() : (help_ ? help_lines() : std::vector<std::string>());
  // The title repeats the status, for screen readers and the task bar.
  const std::string notice = panel.empty() || help_ ? message_ : panel.front();
  const std::vector<std::string> lines = readings();
  window_.set_title(absl::StrCat(session_.has_unsaved_drawing() ? "*" : "", name_, " - ", status,
                                 lines.empty() ? "" : "   ", absl::StrJoin(lines, "   "),
                                 notice.empty() ? "" : " - ", notice, " - hashlife"));
  constexpr std::array kTools = {"", "drawing   ", "selecting   "};
  window_.show(
      {message_.empty() ? status : message_,
       absl::StrCat(kTools[static_cast<int>(tool_)], frame_->rule.substr(0, 40), "   ? for keys"),
       lines, panel, selector_.outline(view_)});
}

}  // namespace hashlife::cli
