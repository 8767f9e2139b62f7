#include "engine/jobs/pictures.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <algorithm>

#include "engine/api/state.h"
#include "engine/core/limits.h"
#include "engine/jobs/action.h"
#include "engine/picture/gif.h"
#include "engine/picture/margins.h"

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
    pattern = pattern.advance(*goal - pattern.generation(), watch_for(progress, *goal));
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

// The view of those cells, where margins take `across` and `down` pixels of the picture.
Viewport viewport_for(const Rect& cells, const Framing& framing, int across = 0, int down = 0,
                      int least_width = 0) {
  constexpr int kLeastSideInMargins = 16;
  auto [width, height] = framing.size.value_or(framing.default_size);
  width -= across;
  height -= down;
  if (down > 0 && std::min(width, height) < kLeastSideInMargins)
    throw Error(Failure::kUsage, "the picture is too small to have axes or a caption");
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
  // A thin picture still needs room for its text, and for a tick.
  return Viewport::fitting(
      rect, std::max(side(rect.width), least_width - across),
      std::max(side(rect.height), framing.axes ? std::min(least_width, height) / 3 : 0),
      used_margin, view.zoom);
}

Viewport moved_along(Viewport view, const Track& track, const BigInt& generation) {
  const auto [dx, dy] = track.at(generation, view.zoom);
  view.left += dx;
  view.top += dy;
  return view;
}

const Control& control_of(const Pattern& pattern) {
  return Pattern::State::of(pattern).engine->store.control();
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
  Action action(count);
  const bool frames_action = count > 1 && !framing.region && !framing.follow && !framing.everything;
  each_generation(pattern, generations, progress, [&](const Pattern& frame) {
    frames.push_back({frame.generation(), frame.bounding_box()});
    if (frames_action) action.note(frame);
    if (count <= kMostKept) kept.push_back(frame);
  });
  const Track track(frames, framing.follow);
  Rect cells = framing.region ? *framing.region : covered_by(frames, track);
  if (frames_action) cells = action.within(cells);
  const Viewport bare = viewport_for(cells, framing);
  const Margins margins(framing.axes, framing.caption,
                        std::array{bare, moved_along(bare, track, frames.back().generation)});
  const Viewport first =
      viewport_for(cells, framing, margins.across(), margins.down(), margins.least_width());
  const auto draw_frame = [&](const Pattern& frame) {
    const Viewport view = moved_along(first, track, frame.generation());
    take(frame, view, guarded([&] {
           return margins.around(frame.draw(view, framing.theme), view, frame.generation());
         }));
  };
  std::ranges::for_each(kept, draw_frame);
  if (kept.empty()) each_generation(pattern, generations, progress, draw_frame);
}

std::string png_of(const Pattern& pattern, const Generations& generations, const Framing& framing,
                   const Progress& progress) {
  count_within(generations, pattern, 1, "a PNG");
  std::string bytes;
  draw_frames(
      pattern, generations, framing,
      [&](const Pattern& /*frame*/, const Viewport& /*view*/, const Image& image) {
        bytes = guarded([&] { return image.png(control_of(pattern)); });
      },
      progress);
  return bytes;
}

std::string gif_of(const Pattern& pattern, const Generations& generations, const Framing& framing,
                   double frames_per_second) {
  std::string bytes;
  Output output(bytes, control_of(pattern));
  GifWriter writer(output, frames_per_second);
  draw_frames(pattern, generations, framing,
              [&](const Pattern& /*frame*/, const Viewport& /*view*/, Image image) {
                writer.add(std::move(image));
              });
  writer.finish();
  return bytes;
}

void render(const Pattern& pattern, const Generations& generations, const Framing& framing,
            const std::string& path, double frames_per_second, const Progress& progress) {
  const Control& control = control_of(pattern);
  const bool gif = absl::EndsWithIgnoreCase(path, ".gif");
  if (!gif && !absl::EndsWithIgnoreCase(path, ".png") && !is_stream(path)) {
    throw Error(Failure::kUsage,
                absl::StrCat("a picture is a .png or a .gif, so it cannot be \"", path, "\""));
  }
  OutputFile::check(path);
  if (!gif) return write_whole(path, png_of(pattern, generations, framing, progress), control);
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

}  // namespace hashlife
