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
  // The cells to show. By default, the smallest rectangle that holds the pattern in every frame.
  std::optional<Rect> region;
  // Whether the view moves at constant speed from the pattern's middle in the first frame to its
  // middle in the last, as suits a spaceship.
  bool follow = false;
  int most_zoom = 32;
  Theme theme = Theme::kLight;
};

// Draws the pattern at each generation, all at one scale.
void draw_frames(const Pattern& pattern, const Generations& generations, const Framing& framing,
                 const std::function<void(const Pattern&, const Viewport&, Image)>& take,
                 const Progress& progress = {});

// Writes a .png of one generation or a .gif of any number, atomically.
void render(const Pattern& pattern, const Generations& generations, const Framing& framing,
            const std::string& path, double frames_per_second = 12, const Progress& progress = {});

struct Plot {
  std::vector<std::string> paths;
  RuleOptions rules;
  Generations generations;
  // By default, the title is made from the file's name if there is only one file.
  std::optional<std::string> title;
  // By default, an axis is logarithmic if its values would otherwise crowd at the low end.
  std::optional<bool> logarithmic_x;
  std::optional<bool> logarithmic_y;
  Selection selection;
  // Each curve ends where this first holds.
  std::optional<Condition> until;
};

// Writes population against generation to a .svg, or to standard output for "-". An error of an
// input starts with its path.
void plot(const Universe& universe, const Plot& request, const std::string& path,
          const Progress& progress = {});

}  // namespace hashlife
