#include "engine/picture/palette.h"

#include <algorithm>
#include <cmath>

namespace hashlife {
namespace {

struct Scheme {
  Colour paper;
  Colour ink;
  Colour grid_line;
  Colour outside;
  // A ramp of colours from the lowest density to the highest.
  std::array<Colour, 3> densities;
  // A ramp of colours for the states of a dying cell, from the first to the last.
  std::array<Colour, 3> dying;
};

constexpr Scheme kLightScheme = {{255, 255, 255},
                                 {16, 28, 56},
                                 {233, 236, 241},
                                 {214, 218, 225},
                                 {{{92, 146, 208}, {36, 92, 168}, {16, 28, 56}}},
                                 {{{197, 58, 50}, {245, 158, 60}, {253, 232, 190}}}};
constexpr Scheme kDarkScheme = {{15, 18, 26},
                                {240, 244, 250},
                                {30, 35, 46},
                                {48, 52, 62},
                                {{{66, 116, 190}, {120, 190, 240}, {240, 244, 250}}},
                                {{{255, 190, 80}, {214, 84, 60}, {84, 34, 58}}}};

// Most colour-blind readers can tell these apart, and they show on both backgrounds.
constexpr std::array<Colour, 8> kHues = {{{0, 114, 178},
                                          {213, 94, 0},
                                          {240, 180, 40},
                                          {0, 158, 115},
                                          {204, 121, 167},
                                          {86, 180, 233},
                                          {130, 90, 190},
                                          {130, 130, 130}}};

Colour mixed(const Colour& from, const Colour& to, double part) {
  const auto channel = [&](double a, double b) {
    return static_cast<std::uint8_t>(std::lround(std::lerp(a, b, part)));
  };
  return {channel(from.red, to.red), channel(from.green, to.green), channel(from.blue, to.blue)};
}

Colour along(const std::array<Colour, 3>& ramp, double part) {
  return part < 0.5 ? mixed(ramp[0], ramp[1], 2 * part) : mixed(ramp[1], ramp[2], 2 * part - 1);
}

// Live states are strong, and trails and marks pale.
Colour history_colour(const Scheme& scheme, int state) {
  constexpr int kWall = 6;
  if (state == 1) return scheme.ink;
  if (state == kWall) return kHues.back();
  const Colour hue = kHues[(state - 1) / 2 % (kHues.size() - 1)];
  return state % 2 == 1 ? hue : mixed(scheme.paper, hue, 0.3);
}

Colour state_colour(const Look& look, const Scheme& scheme, int state) {
  if (look.family == Rule::Family::kHistory) return history_colour(scheme, state);
  if ((look.family == Rule::Family::kFile || look.family == Rule::Family::kVonNeumann) &&
      look.states > 2) {
    const int lap = (state - 1) / static_cast<int>(kHues.size());
    return mixed(kHues[(state - 1) % kHues.size()], lap % 2 == 1 ? scheme.ink : scheme.paper,
                 (lap + 1) / 2 % 3 * 0.35);
  }
  return state == 1
             ? scheme.ink
             : along(scheme.dying, std::min((state - 2.0) / std::max(look.states - 3, 2), 1.0));
}

template <typename Ink>
std::array<Colour, 256> palette_of(Theme theme, Ink ink) {
  const Scheme& scheme = theme == Theme::kLight ? kLightScheme : kDarkScheme;
  std::array<Colour, 256> palette = {scheme.paper};
  for (int i = 1; i <= Image::kHighestInk; ++i) palette[i] = ink(scheme, i);
  palette[Image::kText] = mixed(scheme.ink, scheme.paper, 0.25);
  palette[Image::kGridLine] = scheme.grid_line;
  palette[Image::kOutsideGrid] = scheme.outside;
  return palette;
}

}  // namespace

std::array<Colour, 256> state_palette(const Look& look, Theme theme) {
  return palette_of(
      theme, [&](const Scheme& scheme, int state) { return state_colour(look, scheme, state); });
}

std::array<Colour, 256> density_palette(Theme theme) {
  return palette_of(theme, [](const Scheme& scheme, int shade) {
    return along(scheme.densities, (shade - 1.0) / (Image::kHighestInk - 1));
  });
}

}  // namespace hashlife
