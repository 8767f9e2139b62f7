#include "engine/picture/chart.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_replace.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "engine/core/printable.h"
#include "engine/picture/scale.h"

namespace hashlife {
namespace {

constexpr double kChartWidth = 800;
constexpr double kPlotTop = 52;
constexpr double kPlotHeight = 360;
constexpr double kPlotRight = kChartWidth - 40;
constexpr double kLegendRow = 22;
// A generous estimate of the width of a digit.
constexpr double kCharacterWidth = 8;

constexpr std::array kLineColours = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                     "#e69f00", "#56b4e9", "#6a3d9a", "#333333"};
// Dash patterns tell lines apart once the colours are used up.
constexpr std::array kDashes = {"none", "7 4", "2 3"};

std::string shortened(const std::string& text, std::size_t most) {
  std::string shown = printable(text);
  if (character_count(shown) <= most) return shown;
  while (character_count(shown) >= most) shown.pop_back();
  return shown + "…";
}

std::string tenths(double value) { return absl::StrCat(std::round(value * 10) / 10); }

std::string text_element(double x, double y, const std::string& attributes,
                         const std::string& text) {
  return absl::StrCat("<text x='", tenths(x), "' y='", tenths(y), "' ", attributes, ">",
                      absl::StrReplaceAll(text, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}}),
                      "</text>\n");
}

// The range of the values along one axis, and whether they are `crowded` enough at the low end to
// need a logarithmic scale.
struct Values {
  Values(std::span<const Series> all, BigInt Series::Point::*value)
      : least(all[0].points[0].*value) {
    for (const Series& series : all) {
      for (const Series::Point& point : series.points) {
        least = std::min(least, point.*value);
        most = std::max(most, point.*value);
        if (point.*value > 0 && (least_positive == 0 || point.*value < least_positive))
          least_positive = point.*value;
      }
    }
    // On a linear scale, values up to this could hardly be told from 0.
    const BigInt low = most / 50;
    std::size_t count = 0;
    std::size_t lost = 0;
    for (const Series& series : all) {
      count += series.points.size();
      lost += std::ranges::count_if(series.points, [&](const auto& point) {
        return point.*value > 0 && point.*value <= low;
      });
    }
    crowded = most >= least_positive * 300 && 3 * lost >= count;
  }

  BigInt least;
  BigInt least_positive;
  BigInt most;
  bool crowded = false;
};

class ChartWriter {
 public:
  ChartWriter(Scale across, Scale up) : across_(std::move(across)), up_(std::move(up)) {
    for (const Scale::Tick& tick : up_.ticks()) {
      left_ =
          std::max(left_, 46 + kCharacterWidth * static_cast<double>(character_count(tick.label)));
    }
  }

  std::string write(std::span<const Series> all, const ChartStyle& style) {
    svg_ += text_element((left_ + kPlotRight) / 2, style.note.empty() ? 30 : 24,
                         "text-anchor='middle' font-size='17' font-weight='bold'",
                         shortened(style.title, 70));
    if (!style.note.empty()) {
      svg_ += text_element((left_ + kPlotRight) / 2, 42,
                           absl::StrCat("text-anchor='middle' ",
                                        style.unfinished ? "fill='#c0281e' font-weight='bold'"
                                                         : "fill='#666' font-size='11'"),
                           shortened(style.note, 100));
    }
    write_axes(
        std::array{"Population", "Population / t", "Population / t²"}.at(style.divisor_power));
    for (std::size_t i = 0; i < all.size(); ++i) write_line(all[i], i);
    const double height = all.size() > 1 ? write_legend(all) : kPlotTop + kPlotHeight + 62;
    return absl::StrCat(
        "<svg xmlns='http://www.w3.org/2000/svg' width='", kChartWidth, "' height='", height,
        "' viewBox='0 0 ", kChartWidth, " ", height,
        "' font-family='Helvetica, Arial, sans-serif' font-size='13' fill='#222'>\n",
        "<rect width='100%' height='100%' fill='white'/>\n", svg_, "</svg>\n");
  }

 private:
  [[nodiscard]] double x_of(double place) const { return std::lerp(left_, kPlotRight, place); }
  static double y_of(double place) { return kPlotTop + kPlotHeight * (1 - place); }
  static std::string stroke_of(std::size_t number) {
    return absl::StrCat("stroke='", kLineColours[number % kLineColours.size()],
                        "' stroke-dasharray='",
                        kDashes[number / kLineColours.size() % kDashes.size()], "'");
  }
  static std::string axis_name(const char* name, const Scale& scale) {
    return scale.origin().empty() ? name : absl::StrCat(name, ", from ", scale.origin());
  }

  void write_axes(const char* quantity) {
    std::string grid;
    for (const auto& [place, label] : across_.ticks()) {
      absl::StrAppend(&grid, "M", tenths(x_of(place)), " ", y_of(1), "V", y_of(0));
      svg_ += text_element(x_of(place), y_of(0) + 21, "text-anchor='middle'", label);
    }
    for (const auto& [place, label] : up_.ticks()) {
      absl::StrAppend(&grid, "M", x_of(0), " ", tenths(y_of(place)), "H", x_of(1));
      svg_ += text_element(x_of(0) - 9, y_of(place) + 4.5, "text-anchor='end'", label);
    }
    absl::StrAppend(&svg_, "<path d='", grid, "' stroke='#e4e7ec'/>\n<path d='M", x_of(0), " ",
                    y_of(1), "V", y_of(0), "H", x_of(1), "' fill='none' stroke='#444'/>\n");
    svg_ += text_element(x_of(0.5), y_of(0) + 46, "text-anchor='middle' font-size='14'",
                         axis_name("Generation", across_));
    svg_ +=
        text_element(-y_of(0.5), 22, "transform='rotate(-90)' text-anchor='middle' font-size='14'",
                     axis_name(quantity, up_));
  }

  // Of the points within half a pixel's width, only the highest and the lowest are written. The
  // line looks the same, and the file stays small.
  void write_line(const Series& series, std::size_t number) {
    constexpr std::size_t kMostDots = 40;
    std::vector<std::pair<double, double>> column;
    std::string points;
    const auto flush = [&] {
      const auto [low, high] =
          std::ranges::minmax_element(column, {}, &std::pair<double, double>::second);
      for (auto point = column.begin(); point != column.end(); ++point) {
        if (point == low || point == high)
          absl::StrAppend(&points, tenths(point->first), ",", tenths(point->second), " ");
      }
      column.clear();
    };
    for (const auto& [generation, population] : series.points) {
      const double x = x_of(across_.place(generation));
      const double y = y_of(up_.place(population));
      if (!column.empty() && x - column.front().first >= 0.5) flush();
      column.emplace_back(x, y);
      if (series.points.size() > kMostDots) continue;
      absl::StrAppend(&svg_, "<circle cx='", tenths(x), "' cy='", tenths(y), "' r='2.6' fill='",
                      kLineColours[number % kLineColours.size()], "'/>\n");
    }
    flush();
    absl::StrAppend(&svg_, "<polyline fill='none' stroke-width='",
                    series.points.size() > 1000 ? 1 : 1.6, "' stroke-linejoin='round' ",
                    stroke_of(number), " points='", points, "'/>\n");
  }

  // Puts the legend below the plot, where it hides nothing. Returns the chart's height.
  double write_legend(std::span<const Series> all) {
    double x = left_;
    double y = y_of(0) + 76;
    for (std::size_t i = 0; i < all.size(); ++i) {
      const std::string name = shortened(all[i].name, 70);
      const double width = 50 + 0.9 * kCharacterWidth * static_cast<double>(character_count(name));
      if (x > left_ && x + width > kPlotRight) {
        x = left_;
        y += kLegendRow;
      }
      absl::StrAppend(&svg_, "<path d='M", tenths(x), " ", y - 4.5, "h24' stroke-width='2.5' ",
                      stroke_of(i), "/>\n");
      svg_ += text_element(x + 30, y, "", name);
      x += width;
    }
    return y + 18;
  }

  Scale across_;
  Scale up_;
  double left_ = 0;
  std::string svg_;
};

// The quotients keep some figures in whole numbers. Returns how many decimals that takes.
int divide_by_generation(std::span<Series> all, int power) {
  constexpr int kFigures = 6;
  if (power == 0) return 0;
  const BigInt latest = Values(all, &Series::Point::generation).most;
  const int decimals = static_cast<int>(latest.str().size()) * power + kFigures;
  const BigInt unit = BigInt::power(10, decimals);
  for (Series& series : all) {
    for (auto& [generation, population] : series.points)
      population = population * unit / BigInt::power(generation, power);
  }
  return decimals;
}

}  // namespace

std::string chart(std::span<Series> all, const ChartStyle& style) {
  const int decimals = divide_by_generation(all, style.divisor_power);
  const Values x(all, &Series::Point::generation);
  const Values y(all, &Series::Point::population);
  const bool log_y = style.logarithmic_y.value_or(y.crowded);
  // A linear population axis starts at 0, unless that would squeeze the curve into its upper half.
  // A quotient always does, so that one that levels off looks level.
  const BigInt floor = !log_y && (y.least * 2 <= y.most || decimals > 0) ? 0 : y.least;
  return ChartWriter(
             Scale(x.least, x.least_positive, x.most, style.logarithmic_x.value_or(x.crowded), 9),
             Scale(floor, y.least_positive, y.most, log_y, 9, decimals))
      .write(all, style);
}

}  // namespace hashlife
