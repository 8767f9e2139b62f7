#pragma once

#include <SDL.h>
#include <SDL_ttf.h>

#include <memory>
#include <span>
#include <string>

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
  void show(const std::string& left, const std::string& right, std::span<const std::string> panel);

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
  void write(SDL_Surface& screen, int x, int y, const std::string& text, SDL_Color colour);

  Libraries libraries_;
  Owned<TTF_Font> font_;
  Owned<SDL_Window> window_;
  Owned<SDL_Surface> picture_;
};

}  // namespace hashlife::cli
