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
};

struct ChartStyle {
  std::string title;
  // By default, an axis is logarithmic if its values would otherwise crowd at the low end.
  std::optional<bool> logarithmic_x;
  std::optional<bool> logarithmic_y;
};

// Population against generation, as SVG.
std::string chart(std::span<const Series> all, const ChartStyle& style);

}  // namespace hashlife
