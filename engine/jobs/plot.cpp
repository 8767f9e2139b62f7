#include "engine/jobs/plot.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>

#include <algorithm>
#include <filesystem>

#include "engine/formats/output.h"
#include "engine/formats/output_file.h"
#include "engine/formats/pattern_file.h"
#include "engine/jobs/curve.h"
#include "engine/jobs/file_list.h"

namespace hashlife {
namespace {

std::string name_in_chart(const std::string& path) {
  std::string name = std::filesystem::path(path).filename();
  name.resize(name.size() - pattern_extension(name).size());
  return name;
}

// Gathers the curves of a chart, and the failure that ended the work, if one did.
class Plotter {
 public:
  Plotter(const Plot& request, std::size_t curves) : request_(request), curves_(curves) {
    if (curves == 0) throw Error(Failure::kUsage, "a plot needs a pattern");
    if (request.divisor_power < 0 || request.divisor_power > 2)
      throw Error(Failure::kUsage, "a population is divided by t or t^2");
  }

  void trace(const std::string& name, const Pattern& pattern, const Progress& progress) {
    Series& series = all_.emplace_back(Series{name, Vector<Series::Point>(budget_)});
    trace_curve(pattern, request_, progress, series);
  }

  // Runs the work for one curve, unless an earlier one was stopped.
  void attempt(absl::FunctionRef<void()> work) {
    if (stopped()) return;
    try {
      work();
    } catch (const Error& error) {
      if (error.failure() == Failure::kUsage || error.failure() == Failure::kFile) throw;
      failure_ = error;
    }
  }

  void finish(absl::FunctionRef<void(const std::string&)> deliver) {
    std::erase_if(all_, [](const Series& series) { return series.points.empty(); });
    for (Series& series : all_) {
      if (!series.sampled || request_.divisor_power == 0 || request_.logarithmic_x == true)
        continue;
      // The first few quotients would dwarf the rest, in less than a pixel's width.
      const BigInt early = series.points.back().generation / 1000;
      std::erase_if(series.points,
                    [&](const Series::Point& point) { return point.generation < early; });
    }
    if (!all_.empty()) deliver(chart(all_, style()));
    if (failure_) throw Error(*failure_);
  }

 private:
  [[nodiscard]] bool stopped() const {
    return failure_ && failure_->failure() != Failure::kNeverMet;
  }

  [[nodiscard]] ChartStyle style() const {
    ChartStyle style = {request_.title.value_or(curves_ == 1 && !all_[0].name.empty()
                                                    ? "Population of " + all_[0].name
                                                    : "Population by generation"),
                        request_.logarithmic_x, request_.logarithmic_y, request_.divisor_power};
    std::vector<std::string> notes;
    if (const auto& region = request_.selection.region)
      notes.push_back("In the region " + region->str());
    if (request_.selection.live) notes.emplace_back("Live cells only");
    if (std::ranges::any_of(all_, &Series::sampled))
      notes.emplace_back("Sampled, and more closely where the curve turns");
    style.note = absl::StrJoin(notes, ". ");
    if (!stopped()) return style;
    const Failure cause = failure_->failure();
    style.unfinished = true;
    style.note = absl::StrCat(
        "Unfinished: ",
        cause == Failure::kCancelled
            ? "interrupted"
            : (cause == Failure::kTimeout ? "out of time" : "out of memory"),
        curves_ == 1 ? "" : absl::StrCat(", with ", all_.size(), " of ", curves_, " curves begun"));
    return style;
  }

  const Plot& request_;
  std::size_t curves_;
  // The points are few, and must outlast a universe that has run out of memory.
  Budget budget_{default_memory()};
  std::vector<Series> all_;

  std::optional<Error> failure_;
};

}  // namespace

void plot(const Universe& universe, const Plot& request, const std::string& path,
          const Progress& progress) {
  if (!absl::EndsWithIgnoreCase(path, ".svg") && !is_stream(path))
    throw Error(Failure::kUsage, absl::StrCat("a plot is an .svg, so it cannot be \"", path, "\""));
  Plotter plotter(request, request.paths.size());
  OutputFile::check(path);
  for (const std::string& input : request.paths) {
    const std::string name = name_in_chart(input);
    const bool shared = std::ranges::count(request.paths, name, name_in_chart) > 1;
    plotter.attempt([&] {
      try {
        plotter.trace(shared || name.empty() ? input : name, universe.load(input, request.rules),
                      progress);
      } catch (const Error&) {
        rethrow_naming(input);
      }
    });
  }
  plotter.finish([&](const std::string& svg) { write_whole(path, svg, Control()); });
}

void plot(std::span<const NamedPattern> patterns, const Plot& request, std::string& svg) {
  Plotter plotter(request, patterns.size());
  for (const NamedPattern& named : patterns)
    plotter.attempt([&] { plotter.trace(named.name, named.pattern, {}); });
  plotter.finish([&](const std::string& text) { svg = text; });
}

}  // namespace hashlife
