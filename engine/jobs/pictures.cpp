#include "engine/jobs/pictures.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <filesystem>

#include "engine/api/state.h"
#include "engine/core/limits.h"
#include "engine/jobs/file_list.h"
#include "engine/picture/chart.h"
#include "engine/picture/gif.h"

namespace hashlife {
namespace {

// Counts the generations without computing any, and throws if there are more than `most`. `picture`
// names the kind of picture in the message.
std::size_t count_within(const Generations& generations, const Pattern& pattern, std::size_t most,
                         const char* picture) {
  std::size_t count = 0;
  for (auto cursor = generations.from(pattern.generation()); cursor.next();) {
    if (++count > most) {
      throw Error(
          Failure::kUsage,
          absl::StrCat(picture, " takes at most ", most,
                       most == 1 ? " generation; a .gif file takes more"
                                 : " generations; give the range a stride, as in 0..1e9:1e6"));
    }
  }
  return count;
}

void each_generation(Pattern pattern, const Generations& generations, const Progress& progress,
                     absl::FunctionRef<void(const Pattern&)> visit) {
  for (auto cursor = generations.from(pattern.generation()); const auto goal = cursor.next();) {
    Watch watch;
    if (progress)
      watch.visit = [&](const Pattern& reached) { progress(reached.generation(), *goal); };
    pattern = pattern.advance(*goal - pattern.generation(), watch);
    visit(pattern);
  }
}

// Where the pattern is in one frame.
struct FrameBox {
  BigInt generation;
  std::optional<Rect> box;
};

// The path of a view that follows the pattern: a straight line at constant speed, from the middle
// of the first frame's box to that of the last. Values are doubled so that the middles are whole.
class Track {
 public:
  Track(std::span<const FrameBox> frames, bool follow) : start_(frames.front().generation) {
    const auto& first = frames.front().box;
    const auto& last = frames.back().box;
    if (!follow || !first || !last || frames.size() == 1) return;
    twice_dx_ = last->x * 2 + last->width - first->x * 2 - first->width;
    twice_dy_ = last->y * 2 + last->height - first->y * 2 - first->height;
    twice_time_ = (frames.back().generation - start_) * 2;
  }

  // How far the view has moved by that generation, in units of 1 / zoom cells.
  [[nodiscard]] std::pair<BigInt, BigInt> at(const BigInt& generation, int zoom = 1) const {
    const BigInt time = (generation - start_) * zoom;
    return {twice_dx_ * time / twice_time_, twice_dy_ * time / twice_time_};
  }

 private:
  BigInt start_;
  BigInt twice_dx_;
  BigInt twice_dy_;
  BigInt twice_time_ = 1;
};

// The smallest rectangle that holds the cells of every frame, as seen from the moving view.
Rect covered_by(std::span<const FrameBox> frames, const Track& track) {
  std::optional<Rect> all;
  for (const auto& [generation, box] : frames) {
    const auto [dx, dy] = track.at(generation);
    if (box) all = hull(all.value_or(box->moved(-dx, -dy)), box->moved(-dx, -dy));
  }
  return all.value_or(Rect{0, 0, 1, 1});
}

Viewport viewport_for(const Rect& cells, const Framing& framing) {
  const auto [width, height] = framing.size.value_or(framing.default_size);
  // A region is shown as it is. Otherwise there is a margin of at least a cell.
  const Rect rect = framing.region ? cells : cells.widened(1);
  const int margin = framing.region ? 0 : std::min(width, height) / 50;
  Viewport view = Viewport::fitting(rect, width, height, margin,
                                    framing.size ? Viewport::kLongestSide : framing.most_zoom);
  if (framing.size) return view;
  const int used_margin = view.zoom > margin ? 0 : margin;
  const auto side = [&](const BigInt& count) {
    return static_cast<int>(*view.pixels_for(count).to_int64()) + 2 * used_margin;
  };
  return Viewport::fitting(rect, side(rect.width), side(rect.height), used_margin, view.zoom);
}

std::string name_in_chart(const std::string& path) {
  std::string name = std::filesystem::path(path).filename();
  name.resize(name.size() - pattern_extension(name).size());
  return name;
}

}  // namespace

void draw_frames(const Pattern& pattern, const Generations& generations, const Framing& framing,
                 const std::function<void(const Pattern&, const Viewport&, Image)>& take,
                 const Progress& progress) {
  // The scale depends on all the frames, so they are computed before any is drawn. Up to this many
  // are kept for drawing. If there are more, the pattern is run a second time instead.
  constexpr std::size_t kMostKept = 1024;
  const std::size_t count = count_within(generations, pattern, limits::kFrames, "an animation");
  viewport_for({0, 0, 1, 1}, framing);  // A bad size is reported before the run.
  std::vector<Pattern> kept;
  Vector<FrameBox> frames(Pattern::State::of(pattern).engine->budget);
  frames.reserve(count);
  each_generation(pattern, generations, progress, [&](const Pattern& frame) {
    frames.push_back({frame.generation(), frame.bounding_box()});
    if (count <= kMostKept) kept.push_back(frame);
  });
  const Track track(frames, framing.follow);
  const Viewport first =
      viewport_for(framing.region ? *framing.region : covered_by(frames, track), framing);
  const auto draw_frame = [&](const Pattern& frame) {
    Viewport view = first;
    const auto [dx, dy] = track.at(frame.generation(), view.zoom);
    view.left += dx;
    view.top += dy;
    take(frame, view, frame.draw(view, framing.theme));
  };
  std::ranges::for_each(kept, draw_frame);
  if (kept.empty()) each_generation(pattern, generations, progress, draw_frame);
}

void render(const Pattern& pattern, const Generations& generations, const Framing& framing,
            const std::string& path, double frames_per_second, const Progress& progress) {
  const Control& control = Pattern::State::of(pattern).engine->store.control();
  const bool gif = absl::EndsWithIgnoreCase(path, ".gif");
  if (!gif && !absl::EndsWithIgnoreCase(path, ".png") && !is_stream(path)) {
    throw Error(Failure::kUsage,
                absl::StrCat("a picture is a .png or a .gif, so it cannot be \"", path, "\""));
  }
  OutputFile::check(path);
  if (!gif) {
    count_within(generations, pattern, 1, "a PNG");
    return draw_frames(
        pattern, generations, framing,
        [&](const Pattern& /*frame*/, const Viewport& /*view*/, const Image& image) {
          write_whole(path, guarded([&] { return image.png(control); }), control);
        },
        progress);
  }
  std::optional<Output> output;
  std::optional<GifWriter> writer;
  draw_frames(
      pattern, generations, framing,
      [&](const Pattern& /*frame*/, const Viewport& /*view*/, Image image) {
        naming_path_in_errors(path, [&] {
          if (!writer) writer.emplace(output.emplace(path, false, control), frames_per_second);
          writer->add(std::move(image));
        });
      },
      progress);
  naming_path_in_errors(path, [&] { writer->finish(); });
}

void plot(const Universe& universe, const Plot& request, const std::string& path,
          const Progress& progress) {
  if (!absl::EndsWithIgnoreCase(path, ".svg") && !is_stream(path)) {
    throw Error(Failure::kUsage, absl::StrCat("a plot is an .svg, so it cannot be \"", path, "\""));
  }
  if (request.paths.empty()) throw Error(Failure::kUsage, "a plot needs a pattern");
  OutputFile::check(path);
  const Pattern nothing = universe.from_cells({});
  Store& store = Pattern::State::of(nothing).engine->store;
  std::vector<Series> all;
  Charge digits(store.budget());
  for (const std::string& input : request.paths) {
    const std::string name = name_in_chart(input);
    const bool shared = std::ranges::count(request.paths, name, name_in_chart) > 1;
    Series& series = all.emplace_back(
        Series{shared || name.empty() ? input : name, Vector<Series::Point>(store.budget())});
    try {
      const Pattern pattern = universe.load(input, request.rules);
      series.points.reserve(
          count_within(request.generations, pattern, limits::kPlotPoints, "a plot"));
      each_generation(pattern, request.generations, progress, [&](const Pattern& reached) {
        series.points.push_back({reached.generation(), reached.population()});
        digits.add(series.points.back().generation.heap_bytes() +
                   series.points.back().population.heap_bytes());
      });
    } catch (const Error&) {
      rethrow_naming(input);
    }
  }
  const std::string title = request.title.value_or(all.size() == 1 ? "Population of " + all[0].name
                                                                   : "Population by generation");
  write_whole(path, chart(all, {title, request.logarithmic_x, request.logarithmic_y}),
              store.control());
}

}  // namespace hashlife
