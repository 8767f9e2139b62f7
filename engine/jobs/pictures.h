#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/api/scene.h"
#include "engine/jobs/evaluate.h"

namespace hashlife {

// How the generations of a pattern are framed.
struct Framing {
  // The width and height in pixels. If not given, the picture takes the shape of the pattern, and
  // is at most `default_size`.
  std::optional<std::pair<int, int>> size;
  std::pair<int, int> default_size = {1200, 900};
  // The cells to show. By default, the smallest rectangle that holds the pattern in every frame,
  // but for the spaceships that escape in an animation.
  std::optional<Rect> region;
  // Whether the view moves at constant speed from the pattern's middle in the first frame to its
  // middle in the last, as suits a spaceship.
  bool follow = false;
  int most_zoom = 32;
  Theme theme = Theme::kLight;
  // Whether an animation keeps escaping spaceships in view.
  bool everything = false;
  // Coordinates and a scale, and the generation. They take their room from within `size`.
  bool axes = false;
  bool caption = false;
};

// Draws the pattern at each generation, all at one scale.
void draw_frames(const Pattern& pattern, const Generations& generations, const Framing& framing,
                 const std::function<void(const Pattern&, const Viewport&, Image)>& take,
                 const Progress& progress = {});

// Writes a .png of one generation or a .gif of any number, atomically.
void render(const Pattern& pattern, const Generations& generations, const Framing& framing,
            const std::string& path, double frames_per_second = 12, const Progress& progress = {});

// The bytes of those files.
std::string png_of(const Pattern& pattern, const Generations& generations, const Framing& framing,
                   const Progress& progress = {});
std::string gif_of(const Pattern& pattern, const Generations& generations, const Framing& framing,
                   double frames_per_second = 12);

}  // namespace hashlife
