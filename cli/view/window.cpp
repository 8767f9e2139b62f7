#include "cli/view/window.h"

#include <fontconfig/fontconfig.h>

#include <algorithm>
#include <array>

#include "cli/commands/pictures.h"
#include "engine/core/printable.h"

namespace hashlife::cli {
namespace {

constexpr SDL_Color kTextColour = {226, 231, 240, 255};
constexpr SDL_Color kHintColour = {140, 150, 168, 255};
constexpr int kPadding = 12;

template <typename T>
T* checked(T* result) {
  if (result == nullptr)
    throw Error(Failure::kFile, std::string("cannot draw the window: ") + SDL_GetError());
  return result;
}

std::string monospace_font() {
  FcPattern* wanted = FcNameParse(reinterpret_cast<const FcChar8*>("monospace"));
  FcConfigSubstitute(nullptr, wanted, FcMatchPattern);
  FcDefaultSubstitute(wanted);
  FcResult result = FcResultNoMatch;
  FcPattern* found = FcFontMatch(nullptr, wanted, &result);
  FcPatternDestroy(wanted);
  if (found == nullptr) throw Error(Failure::kFile, "no font is installed");
  FcChar8* file = nullptr;
  FcPatternGetString(found, FC_FILE, 0, &file);
  std::string path = file != nullptr ? reinterpret_cast<const char*>(file) : "";
  FcPatternDestroy(found);
  return path;
}

void fill(SDL_Surface& screen, const SDL_Rect& area) {
  SDL_FillRect(&screen, &area, SDL_MapRGB(screen.format, 34, 40, 54));
}

}  // namespace

// Without a display, SDL falls back on drivers that show nothing, so those count as a failure.
Window::Libraries::Libraries() {
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
  const std::string driver = SDL_Init(SDL_INIT_VIDEO) == 0 ? SDL_GetCurrentVideoDriver() : "dummy";
  if (driver == "dummy" || driver == "offscreen") throw Error(Failure::kFile, kNoDisplay);
  TTF_Init();
}

Window::Libraries::~Libraries() {
  TTF_Quit();
  SDL_Quit();
}

Window::Window()
    : font_(checked(TTF_OpenFont(monospace_font().c_str(), 14))),
      window_(checked(SDL_CreateWindow("hashlife", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED,
                                       1100, 760, SDL_WINDOW_RESIZABLE))) {
  SDL_SetWindowMinimumSize(window_.get(), 320, 200);
}

std::pair<int, int> Window::size() const {
  int width = 0;
  int height = 0;
  SDL_GetWindowSize(window_.get(), &width, &height);
  return {std::max(width, 1), std::max(height - bar_height(), 1)};
}

void Window::set_title(const std::string& title) {
  const std::string shown = printable(title);
  if (shown != SDL_GetWindowTitle(window_.get())) SDL_SetWindowTitle(window_.get(), shown.c_str());
}

void Window::set_picture(const Image& image) {
  picture_.reset(checked(
      SDL_CreateRGBSurfaceWithFormat(0, image.width, image.height, 8, SDL_PIXELFORMAT_INDEX8)));
  std::array<SDL_Color, 256> colours{};
  std::ranges::transform(image.palette, colours.begin(), [](const Colour& colour) {
    return SDL_Color{colour.red, colour.green, colour.blue, 255};
  });
  SDL_SetPaletteColors(picture_->format->palette, colours.data(), 0, colours.size());
  for (std::ptrdiff_t y = 0; y < image.height; ++y) {
    std::copy_n(&image.pixels[y * image.width], image.width,
                static_cast<std::uint8_t*>(picture_->pixels) + y * picture_->pitch);
  }
}

int Window::width_of(const std::string& text) const {
  int width = 0;
  TTF_SizeUTF8(font_.get(), printable(text).c_str(), &width, nullptr);
  return width;
}

void Window::write(SDL_Surface& screen, int x, int y, const std::string& text, SDL_Color colour) {
  const Owned<SDL_Surface> glyphs(
      TTF_RenderUTF8_Blended(font_.get(), printable(text).c_str(), colour));
  SDL_Rect place = {x, y, 0, 0};
  if (glyphs) SDL_BlitSurface(glyphs.get(), nullptr, &screen, &place);
}

void Window::write_readings(SDL_Surface& screen, const std::vector<std::string>& readings) {
  const std::size_t columns = std::max((screen.w - 2 * kPadding) / std::max(width_of("0"), 1), 1);
  std::vector<std::string> lines;
  for (const std::string& reading : readings) {
    for (std::size_t at = 0; at < reading.size(); at += columns)
      lines.push_back(reading.substr(at, columns));
  }
  int y = screen.h - bar_height() - line_height() * static_cast<int>(lines.size());
  for (const std::string& line : lines) {
    fill(screen, {0, y, width_of(line) + 2 * kPadding, line_height()});
    write(screen, kPadding, std::exchange(y, y + line_height()), line, kTextColour);
  }
}

void Window::show(const Overlay& overlay) {
  const auto& [left, right, readings, panel, outline] = overlay;
  SDL_Surface& screen = *checked(SDL_GetWindowSurface(window_.get()));
  SDL_BlitSurface(picture_.get(), nullptr, &screen, nullptr);
  if (outline) {
    const auto [x, y, w, h] = *outline;
    const std::array<SDL_Rect, 4> edges = {{{x - 2, y - 2, w + 3, 2},
                                            {x - 2, y + h, w + 3, 2},
                                            {x - 2, y, 2, h},
                                            {x + w - 1, y, 2, h}}};
    SDL_FillRects(&screen, edges.data(), edges.size(), SDL_MapRGB(screen.format, 60, 210, 130));
  }
  write_readings(screen, readings);
  const int bar = screen.h - bar_height();
  fill(screen, {0, bar, screen.w, bar_height()});
  write(screen, kPadding, bar + 6, left, kTextColour);
  if (width_of(left) + width_of(right) + 4 * kPadding < screen.w)
    write(screen, screen.w - width_of(right) - kPadding, bar + 6, right, kHintColour);

  int width = 0;
  for (const std::string& line : panel) width = std::max(width, width_of(line));
  const int pitch = line_height() + 4;
  const int height = pitch * static_cast<int>(panel.size());
  // The end of a long line matters most, as that is where the cause or the cursor is.
  const int x = std::min((screen.w - width) / 2, screen.w - width - kPadding);
  int y = std::max((bar - height) / 2, kPadding);
  if (!panel.empty())
    fill(screen, {x - 2 * kPadding, y - kPadding, width + 4 * kPadding, height + 2 * kPadding});
  for (const std::string& line : panel)
    write(screen, x, std::exchange(y, y + pitch), line, kTextColour);
  SDL_UpdateWindowSurface(window_.get());
}

}  // namespace hashlife::cli
