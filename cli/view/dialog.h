#pragma once

#include <SDL.h>

#include <functional>
#include <string>
#include <vector>

#include "cli/view/session.h"

namespace hashlife::cli {

// Asks for a line of text, and the questions that go with saving. While it is open, it gets all
// keyboard input.
class Dialog {
 public:
  explicit Dialog(Session& session) : session_(&session) {}

  [[nodiscard]] bool open() const { return stage_ != Stage::kClosed; }
  [[nodiscard]] std::vector<std::string> lines() const;

  struct Question {
    std::string label;
    std::string hint;
    std::string suggestion;
    std::function<void(const std::string&)> accept;
  };
  void ask(Question question);

  void suggest_name(std::string name);
  void ask_name();
  // Runs an action that would lose the drawing, such as quitting. If the drawing is unsaved, the
  // user is first asked to save or discard it.
  void guard(std::function<void()> action);
  // Closes the dialog when the news tells how its save ended.
  void note(const Session::News& news);

  void press(SDL_Keycode key, bool control);
  void type(const std::string& text);

 private:
  enum class Stage : std::uint8_t { kClosed, kUnsaved, kQuestion, kOverwrite, kSaving };

  void close(bool go_on);
  void take_name(const std::string& name);
  void save();

  Session* session_;
  Stage stage_ = Stage::kClosed;
  std::string suggestion_;
  std::string name_;
  Question question_;
  std::string answer_;
  bool edited_answer_ = false;
  std::function<void()> guarded_;
};

}  // namespace hashlife::cli
