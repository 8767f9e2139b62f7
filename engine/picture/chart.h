#pragma once

#include <optional>
#include <span>
#include <string>

#include "engine/core/bigint.h"
#include "engine/core/budget.h"

namespace hashlife {

struct Series {
  struct Point {
    BigInt generation;
    BigInt population;
  };

  std::string name;
  Vector<Point> points;  // In rising order of generation. There is at least one.
  bool sampled = false;  // They are some of the generations that were asked for.
};

struct ChartStyle {
  std::string title;
  // By default, an axis is logarithmic if its values would otherwise crowd at the low end.
  std::optional<bool> logarithmic_x;
  std::optional<bool> logarithmic_y;
  // The population is divided by this power of the generation, which must then be above 0.
  int divisor_power = 0;
  // A line of small print below the title, which stands out if the chart is `unfinished`.
  std::string note;
  bool unfinished = false;
};

// Population against generation, as SVG. It divides the populations in place.
std::string chart(std::span<Series> all, const ChartStyle& style);

}  // namespace hashlife
