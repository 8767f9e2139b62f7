#include "cli/view/dialog.h"

#include <filesystem>
#include <utility>

#include "engine/core/printable.h"

namespace hashlife::cli {

std::vector<std::string> Dialog::lines() const {
  switch (stage_) {
    case Stage::kUnsaved:
      return {"Your drawing has not been saved.", "Enter: save    D: discard    Esc: go back"};
    case Stage::kQuestion:
      return {question_.label + ": " + answer_ + "_", question_.hint};
    case Stage::kOverwrite:
      return {name_ + " exists.", "Y: replace it    Esc: go back"};
    case Stage::kSaving:
      return {"Saving " + name_};
    default:
      return {};
  }
}

void Dialog::suggest_name(std::string name) { suggestion_ = std::move(name); }

void Dialog::ask(Question question) {
  question_ = std::move(question);
  stage_ = Stage::kQuestion;
  answer_ = question_.suggestion;
  edited_answer_ = false;
}

void Dialog::ask_name() {
  ask({"Save as", "Enter: save    Esc: go back    (.rle, .mc, .cells or .lif)", suggestion_,
       std::bind_front(&Dialog::take_name, this)});
}

void Dialog::take_name(const std::string& name) {
  name_ = name;
  if (const char* home = std::getenv("HOME"); home != nullptr && name_.starts_with("~/"))
    name_.replace(0, 1, home);
  if (!std::filesystem::path(name_).has_extension()) name_ += ".rle";
  stage_ = Stage::kOverwrite;
  std::error_code missing;
  if (!std::filesystem::exists(name_, missing)) save();
}

void Dialog::save() {
  session_->save(name_);
  stage_ = Stage::kSaving;
}

void Dialog::guard(std::function<void()> action) {
  if (!session_->has_unsaved_drawing()) return action();
  guarded_ = std::move(action);
  if (stage_ != Stage::kSaving) stage_ = Stage::kUnsaved;
}

void Dialog::note(const Session::News& news) {
  if (stage_ == Stage::kSaving && news.message) close(news.saved);
}

void Dialog::close(bool go_on) {
  stage_ = Stage::kClosed;
  if (const auto action = std::exchange(guarded_, nullptr); action && go_on) action();
}

void Dialog::press(SDL_Keycode key, bool control) {
  const bool enter = key == SDLK_RETURN || key == SDLK_KP_ENTER;

  if (stage_ == Stage::kSaving) return;
  if (key == SDLK_ESCAPE) return close(false);
  if (stage_ == Stage::kUnsaved && enter) return ask_name();
  if (stage_ == Stage::kUnsaved && key == SDLK_d) return close(true);
  if (stage_ == Stage::kOverwrite && key == SDLK_y) return save();
  if (stage_ != Stage::kQuestion) return;
  if (key == SDLK_BACKSPACE) {
    edited_answer_ = true;
    const std::size_t characters = character_count(answer_);
    while (!answer_.empty() && (control || character_count(answer_) == characters))
      answer_.pop_back();
  } else if (enter && !answer_.empty()) {
    stage_ = Stage::kClosed;
    question_.accept(answer_);
  }
}

// The first letter replaces the suggestion.
void Dialog::type(const std::string& text) {
  if (stage_ == Stage::kQuestion)
    answer_ = (std::exchange(edited_answer_, true) ? answer_ : "") + text;
}

}  // namespace hashlife::cli
