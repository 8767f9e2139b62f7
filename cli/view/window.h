#pragma once

#include <SDL.h>
#include <SDL_ttf.h>

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/picture/image.h"

namespace hashlife::cli {

// A picture with a bar of text below it, and perhaps a panel of text over it.
class Window {
 public:
  // Throws Failure::kFile if there is no display or no font.
  Window();

  // The width and height of the picture, which is the window without its bar.
  [[nodiscard]] std::pair<int, int> size() const;

  void set_title(const std::string& title);
  void set_picture(const Image& image);
  struct Overlay {
    // In the bar.
    std::string left;
    std::string right;
    // Above the bar, each broken into as many lines as it takes.
    std::vector<std::string> readings;
    std::vector<std::string> panel;
    std::optional<SDL_Rect> outline;
  };
  void show(const Overlay& overlay);

 private:
  struct Release {
    void operator()(SDL_Window* window) const { SDL_DestroyWindow(window); }
    void operator()(SDL_Surface* surface) const { SDL_FreeSurface(surface); }
    void operator()(TTF_Font* font) const { TTF_CloseFont(font); }
  };
  template <typename T>
  using Owned = std::unique_ptr<T, Release>;

  struct Libraries {
    Libraries();
    Libraries(const Libraries&) = delete;
    Libraries& operator=(const Libraries&) = delete;
    ~Libraries();
  };

  [[nodiscard]] int line_height() const { return TTF_FontLineSkip(font_.get()); }
  [[nodiscard]] int bar_height() const { return line_height() + 12; }
  [[nodiscard]] int width_of(const std::string& text) const;
  void write_readings(SDL_Surface& screen, const std::vector<std::string>& readings);
  void write(SDL_Surface& screen, int x, int y, const std::string& text, SDL_Color colour);

  Libraries libraries_;
  Owned<TTF_Font> font_;
  Owned<SDL_Window> window_;
  Owned<SDL_Surface> picture_;
};

}  // namespace hashlife::cli
